"""The report at the end of a day."""


def lines(accounts):
    for account in sorted(accounts, key=lambda account: account.name):
        if not account.entries:
            continue
        yield f"{account.name:<20}{account.balance / 100:>10.2f}"
        for cents in account.entries:
            yield f"    {'in' if cents > 0 else 'out':<16}{abs(cents) / 100:>10.2f}"
