"""What users write and keep: schemas, upgrades, reading and writing."""
