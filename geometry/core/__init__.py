"""What all the algorithms share: arrays, hashing, noise, meshes, instancing and the palette."""
