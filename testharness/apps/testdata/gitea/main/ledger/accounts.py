"""Accounts and their entries."""

from dataclasses import dataclass, field


@dataclass
class Account:
    name: str
    owner: str
    entries: list[int] = field(default_factory=list)

    @property
    def balance(self):
        return sum(self.entries)

    def deposit(self, cents):
        if cents <= 0:
            raise ValueError("a deposit must be positive")
        self.entries.append(cents)

    def withdraw(self, cents):
        if cents > self.balance:
            raise ValueError(f"{self.name} holds only {self.balance} cents")
        self.entries.append(-cents)
