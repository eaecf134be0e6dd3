"""Plugin loading: discovery, manifests, imports and hooks."""
