"""What each key does. Keys go by their place on the keyboard, so WASD is ZQSD on AZERTY."""

import pygame

BINDINGS = {
    "accelerate": (pygame.KSCAN_UP, pygame.KSCAN_W),
    "brake": (pygame.KSCAN_DOWN, pygame.KSCAN_S),
    "left": (pygame.KSCAN_LEFT, pygame.KSCAN_A),
    "right": (pygame.KSCAN_RIGHT, pygame.KSCAN_D),
    "handbrake": (pygame.KSCAN_SPACE,),
    "half_pedal": (pygame.KSCAN_LSHIFT, pygame.KSCAN_RSHIFT),
    "clutch": (pygame.KSCAN_C,),
    "shift_up": (pygame.KSCAN_E,),
    "shift_down": (pygame.KSCAN_Q,),
    "automatic": (pygame.KSCAN_G,),
    "rescue": (pygame.KSCAN_R,),
    "restart": (pygame.KSCAN_BACKSPACE,),
    "dial_down": (pygame.KSCAN_Z,),
    "dial_up": (pygame.KSCAN_X,),
    "next_dial": (pygame.KSCAN_V,),
    "pause": (pygame.KSCAN_ESCAPE,),
    "garage": (pygame.KSCAN_TAB,),
    "mute": (pygame.KSCAN_M,),
    "flip": (pygame.KSCAN_B,),
    "freeze": (pygame.KSCAN_P,),
    "step": (pygame.KSCAN_PERIOD,),
    "slow": (pygame.KSCAN_COMMA,),
    "help": (pygame.KSCAN_F1, pygame.KSCAN_H),
    "accept": (pygame.KSCAN_RETURN, pygame.KSCAN_KP_ENTER),
    "fullscreen": (pygame.KSCAN_F11,),
}
ACTIONS = {scancode: action for action, scancodes in BINDINGS.items() for scancode in scancodes}

KEY_HINTS = (
    ("Arrows, WASD", "Drive"),
    ("Space", "Handbrake"),
    ("Shift", "Hold for half pedal"),
    ("Down, S", "Brake; hold to reverse"),
    ("R", "Back on the road"),
    ("Esc", "Pause, car and level"),
    ("Tab", "Garage"),
    ("F1", "All keys and overlays"),
)
HELP = {
    "Driving": [
        *KEY_HINTS[:5],
        ("E, Q", "Shift up, down by hand"),
        ("G", "Automatic gears again"),
        ("C", "Clutch"),
        ("Z, X", "Turn a part's dial"),
        ("V", "Next dial"),
    ],
    "Game and workbench": [
        *KEY_HINTS[5:7],
        ("B", "Flip setups A and B"),
        ("P", "Freeze, or go on"),
        ("Full stop", "Step one tick"),
        ("Comma", "Slow motion"),
        ("Backspace", "Restart"),
        ("M", "Sound off or on"),
        ("F11", "Full screen"),
        ("F1, H", "This help"),
    ],
}

OVERLAY_KEYS = {
    getattr(pygame, f"KSCAN_{name}"): name for name in (*"1234567890", "F5", "F6", "F7", "F8", "F9", "F10")
}
