"""The code view's place among a HUD's overlays: opening and closing it, and what it needs traced."""

from racer.api import Frame
from racer.game.hud.code.code_view import CodeView
from racer.game.hud.overlays.overlay_host import Overlays, OverlayState
from racer.session.debugger import position_of_variable


class CodeDock:
    """Connects a `CodeView` to the `Overlays` that it is loaded into."""

    def __init__(self, view: CodeView, overlays: Overlays) -> None:
        self.view = view
        self._overlays = overlays
        overlays.code_view = view

    @property
    def state(self) -> OverlayState:
        """The view's key, visibility and options."""
        return next(state for state in self._overlays.slots if isinstance(state.overlay, CodeView))

    @property
    def needs_workbench(self) -> bool:
        """Whether the view has been asked for. It fits only in the workbench, so that opens too."""
        return self.state.shown and self.state.asked

    def open(self) -> None:
        """Show the view. Unlike the player's own choice, this is not remembered for later races."""
        state = self.state
        self._overlays.switch(state, True)
        state.initial = state.settings

    def release_workbench(self) -> None:
        """Let the racing HUD return. The view comes back when the workbench does."""
        self.state.asked = False
        self.state.workbench_only = True

    def before_ticks(self, frame: Frame) -> None:
        """Open the view at any new fault, and have only the parts that something shows traced."""
        overlays = self._overlays
        if self.view.take_new_fault():
            self.open()
        picks = (pick for state in overlays.slots if overlays.is_on(state) for pick in state.picks.values())
        positions = {position_of_variable(pick) for pick in picks}
        if overlays.is_on(self.state):
            overlays.options(self.state, frame)
            positions.add(self.view.chosen["part"])
        self.view.debugger.watch(positions)
