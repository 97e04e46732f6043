objects: [{id: trap, at: [-9, 9], volume: {radius: 2}, props: {wave: 1}}]
