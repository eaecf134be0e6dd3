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
    "pause": (pygame.KSCAN_ESCAPE, pygame.KSCAN_P),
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
)

OVERLAY_KEYS = {
    getattr(pygame, f"KSCAN_{name}"): name for name in (*"1234567890", "F5", "F6", "F7", "F8", "F9", "F10")
}
