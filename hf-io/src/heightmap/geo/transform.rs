/// Takes a column and a row, counted from the outer corner of the first cell, to map coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform {
    pub corner: [f64; 2],
    /// How x and y change from one column to the next.
    pub column_step: [f64; 2],
    /// How they change from one row to the next.
    pub row_step: [f64; 2],
}

impl Transform {
    /// Rows run southwards from the north-west corner.
    #[cfg(any(feature = "asc", feature = "raw", feature = "tiff"))]
    pub fn north_up(corner: [f64; 2], [width, height]: [f64; 2]) -> Self {
        Self { corner, column_step: [width, 0.0], row_step: [0.0, -height] }
    }

    /// For a file that gives the middle of its first cell in place of the corner.
    pub fn moved_from_middle(self) -> Self {
        Self { corner: self.point([-0.5; 2]), ..self }
    }

    pub fn point(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|i| self.corner[i] + column * self.column_step[i] + row * self.row_step[i])
    }

    /// The column and row of a point, which need not be whole.
    pub fn cell(&self, point: [f64; 2]) -> [f64; 2] {
        let from_corner = [0, 1].map(|i| point[i] - self.corner[i]);
        [cross(from_corner, self.row_step), cross(self.column_step, from_corner)]
            .map(|area| area / cross(self.column_step, self.row_step))
    }

    /// In map units.
    pub fn cell_size(&self) -> [f64; 2] {
        [self.column_step, self.row_step].map(|[x, y]| libm::hypot(x, y))
    }

    /// Whether the image shows the map as in a mirror, such as with the south at the top.
    pub fn is_mirrored(&self) -> bool {
        cross(self.column_step, self.row_step) > 0.0
    }

    /// The cosine of the angle between its rows and its columns.
    pub fn shear(&self) -> f64 {
        let ([a, b], [c, d], [width, height]) = (self.column_step, self.row_step, self.cell_size());
        (a * c + b * d).abs() / (width * height)
    }

    pub fn reverse_columns(&mut self, count: usize) {
        self.corner = self.point([count as f64, 0.0]);
        self.column_step = self.column_step.map(|step| -step);
    }

    pub fn reverse_rows(&mut self, count: usize) {
        self.corner = self.point([0.0, count as f64]);
        self.row_step = self.row_step.map(|step| -step);
    }
}

fn cross(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[1] - a[1] * b[0]
}
