"""Cron expressions as crontab reads them, on APScheduler's triggers.

APScheduler 3 counts weekdays from Monday, wants day of month AND weekday, and fires twice in the
hour that repeats when clocks go back. Cron counts from Sunday, takes either day, and fires once.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, tzinfo

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.cron import CronTrigger

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_WEEKDAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"]
_FIELDS: tuple[tuple[str, int, int, list[str]], ...] = (
    ("minute", 0, 59, []),
    ("hour", 0, 23, []),
    ("day of month", 1, 31, []),
    ("month", 1, 12, _MONTHS),
    ("weekday", 0, 7, _WEEKDAYS),
)
_SHORTHANDS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}
_ITEM = re.compile(r"(?:\*|([a-z0-9]{1,3})(?:-([a-z0-9]{1,3}))?)(?:/([0-9]{1,2}))?")


class Cron(BaseTrigger):  # type: ignore[misc]
    def __init__(self, expression: str, zone: tzinfo) -> None:
        """Raises ValueError, naming the field that is wrong."""
        self.expression, self.zone = expression, zone
        text = expression.strip().lower()
        fields = _SHORTHANDS.get(text, text).split()
        if len(fields) != len(_FIELDS):
            raise ValueError("five fields are needed: minute, hour, day of month, month, weekday")
        values = [_expand(field, *rule) for field, rule in zip(fields, _FIELDS, strict=True)]
        minute, hour, day, month = (",".join(map(str, numbers)) for numbers in values[:4])
        weekday = ",".join(_WEEKDAYS[number % 7] for number in values[4])
        is_either = not fields[2].startswith("*") and not fields[4].startswith("*")
        # A fixed time is worked out on the wall clock, where no hour repeats or goes missing.
        self._is_fixed_time = not fields[1].startswith("*")
        clock = UTC if self._is_fixed_time else zone
        self._triggers = [
            CronTrigger(minute=minute, hour=hour, day=d, month=month, day_of_week=w, timezone=clock)
            for d, w in ([(day, "*"), ("*", weekday)] if is_either else [(day, weekday)])
        ]
        if self.next_after(datetime.now(UTC)) is None:
            raise ValueError("that day never comes")

    def next_after(self, moment: datetime) -> datetime | None:
        start = moment.astimezone(UTC) + timedelta(microseconds=1)
        if not self._is_fixed_time:
            return self._earliest(start.astimezone(self.zone))
        # Three hours back, for a time in a skipped hour: that falls an hour later.
        wall: datetime | None = start.astimezone(self.zone).replace(tzinfo=UTC) - timedelta(hours=3)
        while wall and (wall := self._earliest(wall + timedelta(seconds=1))):
            instant = wall.replace(tzinfo=self.zone, fold=0).astimezone(UTC)
            if instant >= start:
                return instant.astimezone(self.zone)
        return None

    def get_next_fire_time(self, previous: datetime | None, now: datetime) -> datetime | None:
        return self.next_after(previous or now)

    def _earliest(self, start: datetime) -> datetime | None:
        times = (trigger.get_next_fire_time(None, start) for trigger in self._triggers)
        return min(filter(None, times), key=datetime.timestamp, default=None)


def _expand(field: str, name: str, least: int, most: int, names: list[str]) -> list[int]:
    def value(text: str) -> int:
        number = int(text) if text.isdigit() else names.index(text) + least if text in names else -1
        if not least <= number <= most:
            raise ValueError(f"the {name} must be from {least} to {most}, not {text!r}")
        return number

    values: set[int] = set()
    for item in field.split(","):
        match = _ITEM.fullmatch(item)
        if not match or int(match[3] or 1) == 0:
            raise ValueError(f"cannot read {item!r} as the {name}")
        first = value(match[1]) if match[1] else least
        last = value(match[2]) if match[2] else first if match[1] and not match[3] else most
        if names is _WEEKDAYS and last == 0 < first:  # "fri-sun"
            last = 7
        if first > last:
            raise ValueError(f"the range {item!r} of the {name} runs backwards")
        values.update(range(first, last + 1, int(match[3] or 1)))
    return sorted(values)
