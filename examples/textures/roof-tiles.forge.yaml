mode: roof
roof: {pattern: tile}
