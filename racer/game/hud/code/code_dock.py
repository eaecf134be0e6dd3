"""The code view's place among a HUD's overlays: showing it, and what it needs traced."""

from functools import partial

from racer.api import Frame
from racer.game.gfx.panel import Panel
from racer.game.hud.code.code_view import CodeView
from racer.game.hud.figure_clock import TextStage
from racer.game.hud.held_text import HeldTextPanel
from racer.game.hud.overlays.overlay_host import Overlays, OverlayState
from racer.game.hud.panel_set import PanelSet
from racer.session.debugger import position_of_variable


class CodeDock:
    """Connects a `CodeView` to the `Overlays` that it is loaded into."""

    def __init__(self, view: CodeView, overlays: Overlays) -> None:
        self.view = view
        self._overlays = overlays
        overlays.dock_overlay = view
        self._next_frame: Frame | None = None
        """The frame whose figures the other panels have taken, until this one has too."""

    @property
    def state(self) -> OverlayState:
        """The view's key, visibility and options."""
        assert self._overlays.dock_state
        return self._overlays.dock_state

    @property
    def needs_workbench(self) -> bool:
        """Whether the view has been asked for. It fits only in the workbench, so that opens too."""
        state = self.state
        return state.shown and state.asked

    def open(self) -> None:
        """Show the view. Unlike the player's own choice, this is not remembered for later races."""
        state = self.state
        self._overlays.switch(state, True)
        state.initial = state.settings

    def release_workbench(self) -> None:
        """Let the racing HUD return. The view comes back when the workbench does."""
        self.state.asked = False
        self.state.workbench_only = True

    def painted(self, panels: PanelSet, frame: Frame, size: tuple[int, int], scale: float) -> Panel:
        """Return the view's panel. All that it shows is one tick's, so it waits for the text to renew."""
        state = self.state
        view = self.view
        panel = state.panel
        stage = panels.text_stage
        if panels.renew_text:
            self._next_frame = frame
        if panel is None or (panel.width, panel.height, panel.scale) != (*size, scale):
            panel = HeldTextPanel(*size, scale, 255, moves=False)
            state.panel = panel
            view.is_stale = True
            stage = TextStage.SHOWN
        if (self._next_frame or view.is_stale) and stage is not TextStage.WORDING:
            self._overlays.options(state, frame)
            panel.record(partial(view.draw, frame=self._next_frame or view.frame or frame), renew_text=True)
            self._next_frame = None
        panel.update(stage)
        return panel

    def before_ticks(self, frame: Frame) -> None:
        """Open the view at any new fault, and have only the parts that something shows traced."""
        overlays = self._overlays
        if self.view.take_new_fault():
            self.open()
        shown = overlays.turned_on()
        positions = {position_of_variable(pick) for state in shown for pick in state.picks.values()}
        if self.state in shown:
            overlays.options(self.state, frame)
            positions.add(self.view.chosen["part"])
        self.view.debugger.watch(positions)
