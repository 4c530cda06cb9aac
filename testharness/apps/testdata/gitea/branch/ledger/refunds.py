"""Giving money back to a customer."""

DAILY_LIMIT = 50_000


def refund(user, account, cents, reason):
    """Take cents out of the account, and return a receipt."""
    if cents > DAILY_LIMIT:
        raise ValueError("over the daily limit")
    account.withdraw(cents)
    return {
        "account": account.name,
        "cashier": user.name,
        "cents": cents,
        "reason": reason,
    }


def refund_all(user, account, orders):
    for order in orders:
        if order.cancelled:
            yield refund(user, account, order.cents, "cancelled")


def total(receipts):
    return sum(receipt["cents"] for receipt in receipts)
