mode: roof
roof: {pattern: thatch}
