"""The base class of the pages of a cup and of a rally."""

from collections.abc import Callable
from typing import Generic, TypeVar

from racer.career.championship import cups
from racer.career.event import Event
from racer.files.errors import InputError
from racer.game.app import App
from racer.game.screens.race_menu_items import car_item
from racer.game.ui.menu import Menu, MenuItem
from racer.game.ui.page import Page

AnyEvent = TypeVar("AnyEvent", bound=Event)


class EventPage(Page, Generic[AnyEvent]):
    """Base class for a page that shows one saved event: a championship season or a rally.

    `load` and `save` read and write the event with id `name`. The page also picks up any progress saved by
    another running copy of the game.
    """

    noun = ""
    """The word for the event in menus, such as "season"."""
    results_noun = ""
    """The word for the event's results in menus, such as "points"."""
    row_height = 42

    def __init__(
        self,
        app: App,
        name: str,
        load: Callable[[str], AnyEvent | None],
        save: Callable[[str, AnyEvent, AnyEvent | None], object],
    ) -> None:
        super().__init__(app)
        self.name = name
        self.title = cups()[name].name
        self._load = load
        self._save = save
        self._stored = load(name)
        self.event = self._stored or self.new_event(None)
        self._confirming = False
        self.menu = Menu(self._items, self.row_height)

    def new_event(self, previous: AnyEvent | None) -> AnyEvent:
        """Return an event with no results, which keeps the choices of any `previous` one."""
        raise NotImplementedError

    def next_items(self, start_again: MenuItem) -> list[MenuItem]:
        """Return the menu items for an unfinished event. `start_again` is the item that restarts it."""
        raise NotImplementedError

    def pick_car(self, name: str) -> None:
        """Change the event's car."""
        raise NotImplementedError

    def car_item(self, help: str) -> MenuItem:
        """Return the menu item that chooses the car."""
        return car_item(self.app, self.event.car, self.pick_car, help)

    def keep(self, event: AnyEvent, given_up: AnyEvent | None = None) -> None:
        """Save `event`, and show the event that is stored afterwards.

        If another running copy of the game has got further in the event, its results are kept and shown
        instead. `given_up` is an event that the player has abandoned, so its results may be overwritten.
        """
        self._save(self.name, event, given_up)
        self._stored = self._load(self.name)
        self.event = self._stored or event
        if self.event != event:
            self.app.report(f"another open game has got further in this {self.noun}, so its results stand")

    def enter(self) -> None:
        super().enter()
        self._set_confirming(False)

    def update(self, seconds: float) -> None:
        super().update(seconds)
        stored = self._load(self.name)
        if stored is not None and stored != self._stored:
            self._stored = stored
            self.event = stored
            self._set_confirming(False)
            self.stale = True

    def start_again(self) -> None:
        """Discard the event's results, and start a new event."""
        self.keep(self.new_event(self.event), given_up=self.event)
        self._set_confirming(False)

    def _set_confirming(self, confirming: bool) -> None:
        """Show or hide the menu that asks the player to confirm giving up the season or rally.

        When it is shown, the focus starts on "Keep going".
        """
        self._confirming = confirming
        if self.menu:
            self.menu.refresh()
            self.menu.chosen = 1 if confirming else 0

    def _items(self) -> list[MenuItem]:
        event = self.event
        if self._confirming:
            loss = f"Giving up loses this {self.noun}'s {self.results_noun}."
            return [
                MenuItem(f"Give up this {self.noun}", self.start_again, help="Your trophies are kept."),
                MenuItem("Keep going", lambda: self._set_confirming(False), help=loss),
            ]
        if event.over:
            return [MenuItem("Back to the cups", self.app.close), MenuItem("Start again", self.start_again)]
        start_again = MenuItem("Start again", lambda: self._set_confirming(True))
        if isinstance(self.app.catalog_cache.car(event.car), InputError):
            kept = f"Choose another, and your {self.results_noun} are kept."
            return [self.car_item(f"The car {event.car} cannot be found. {kept}"), start_again]
        return self.next_items(start_again)
