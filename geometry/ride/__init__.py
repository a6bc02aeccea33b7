"""The ride on arrays: the rider's path round a road, and the dog's bark."""
