"""Cars: their files, tyres, driveline and body. A vehicle is handed parts that are ready to run."""
