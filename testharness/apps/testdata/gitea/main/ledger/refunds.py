"""Giving money back to a customer."""

DAILY_LIMIT = 20_000


def refund(user, account, cents, reason):
    """Take cents out of the account, and return a receipt."""
    if not user.has_permission("refund"):
        raise PermissionError(f"{user.name} may not give refunds")
    if cents > DAILY_LIMIT:
        raise ValueError("over the daily limit")
    account.withdraw(cents)
    return {
        "account": account.name,
        "cents": cents,
        "reason": reason,
    }


def total(receipts):
    return sum(receipt["cents"] for receipt in receipts)
