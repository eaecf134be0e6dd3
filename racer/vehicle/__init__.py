"""Vehicles: the car file schema, tyres, driveline and body. A vehicle receives its parts already loaded."""
