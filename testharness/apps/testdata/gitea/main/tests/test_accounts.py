import unittest

from ledger.accounts import Account


class AccountTest(unittest.TestCase):
    def test_overdraft(self):
        with self.assertRaises(ValueError):
            Account("Till", "tessa").withdraw(1)
