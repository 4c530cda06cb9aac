import unittest

from ledger.refunds import total


class RefundTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([{"cents": 250}, {"cents": 400}]), 650)
