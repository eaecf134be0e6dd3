"""The lab's manoeuvres, and the test rig that drives them."""
