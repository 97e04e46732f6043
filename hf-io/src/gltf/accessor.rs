//! An accessor's numbers, of any type, whether they are plain, quantized or sparse.

use gltf::json::Accessor;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked;
use hf_grid::Limit;
use serde_json::Value;

use super::document::{Document, place};
use super::links::{List, index};
use crate::Error;

/// Elements of some numbers each, in a buffer.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
    width: usize,
    count: usize,
}

impl<'a> Elements<'a> {
    fn new(
        (view, stride): (&'a [u8], Option<usize>),
        offset: u64,
        (kind, width): (ComponentType, usize),
        count: u64,
    ) -> Result<Self, Error> {
        let size = kind.size() * width;
        let stride = stride.unwrap_or(size);
        let end = u128::from(count.saturating_sub(1)) * stride as u128
            + u128::from(offset)
            + size as u128;
        if stride < size || end > view.len() as u128 {
            return Err(Error::new("its data are cut short"));
        }
        Ok(Self { bytes: &view[offset as usize..], stride, kind, width, count: count as usize })
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        let elements = self.bytes.chunks(self.stride).take(self.count);
        let parts = elements.flat_map(|element| element.chunks(self.kind.size()).take(self.width));
        parts.map(|bytes| match self.kind {
            ComponentType::I8 => f64::from(bytes[0] as i8),
            ComponentType::U8 => f64::from(bytes[0]),
            ComponentType::I16 => bytemuck::pod_read_unaligned::<i16>(bytes).into(),
            ComponentType::U16 => bytemuck::pod_read_unaligned::<u16>(bytes).into(),
            ComponentType::U32 => bytemuck::pod_read_unaligned::<u32>(bytes).into(),
            ComponentType::F32 => bytemuck::pod_read_unaligned::<f32>(bytes).into(),
        })
    }
}

/// Where an accessor's numbers are. Without `dense` they start as zeros.
struct Layout<'a> {
    count: u64,
    width: usize,
    /// What stands for 1 if they are normalized.
    unit: Option<f64>,
    dense: Option<Elements<'a>>,
    /// The positions and the values of the elements that are replaced.
    sparse: Option<[Elements<'a>; 2]>,
}

fn valid<T>(checked: Checked<T>) -> Result<T, Error> {
    match checked {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => Err(Error::new("its type is not one of glTF's")),
    }
}

impl Document {
    pub(super) fn check_accessors(&self) -> Result<(), Error> {
        (0..self.list(List::Accessors).len()).try_for_each(|at| self.layout(at).map(drop))
    }

    fn layout(&self, at: usize) -> Result<Layout<'_>, Error> {
        let accessor: Accessor = self.typed(List::Accessors, at)?;
        self.layout_of(accessor).map_err(|error| error.within(place(List::Accessors, at)))
    }

    fn layout_of(&self, accessor: Accessor) -> Result<Layout<'_>, Error> {
        let shape @ (kind, width) =
            (valid(accessor.component_type)?.0, valid(accessor.type_)?.multiplicity());
        let (count, offset) = (accessor.count.0, accessor.byte_offset.unwrap_or_default().0);
        if count == 0 {
            return Err(Error::new("it is empty"));
        }
        let dense = accessor
            .buffer_view
            .map(|view| Elements::new(self.view(view.value()), offset, shape, count));
        let sparse = accessor.sparse.map(|sparse| {
            let (at, values, count) = (sparse.indices, sparse.values, sparse.count.0);
            let position = (valid(at.component_type)?.0, 1);
            Ok::<_, Error>([
                Elements::new(
                    self.view(at.buffer_view.value()),
                    at.byte_offset.0,
                    position,
                    count,
                )?,
                Elements::new(
                    self.view(values.buffer_view.value()),
                    values.byte_offset.0,
                    shape,
                    count,
                )?,
            ])
        });
        let unit = match kind {
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => None,
        };
        let unit = unit.filter(|_| accessor.normalized);
        Ok(Layout { count, width, unit, dense: dense.transpose()?, sparse: sparse.transpose()? })
    }

    /// The elements of the accessor that `link` points to, or none if there is no link. Each takes its
    /// last numbers from `blank` if it has fewer, as RGB does beside RGBA.
    pub fn elements<const N: usize>(
        &self,
        link: &Value,
        blank: [f64; N],
    ) -> Result<Vec<[f64; N]>, Error> {
        let Some(at) = index(link) else { return Ok(Vec::new()) };
        let Layout { count, width, unit, dense, sparse } = self.layout(at)?;
        let fail = |cause: String| Err(Error::new(cause).within(place(List::Accessors, at)));
        // A mesh has about six indices for each vertex.
        if self.limits.is_passed(Limit::Vertices, if N == 1 { count / 6 } else { count }) {
            let error = Error::past_limit(
                format!("its {count} elements are"),
                Limit::Vertices,
                self.limits,
            );
            return Err(error.within(place(List::Accessors, at)));
        } else if width != N && (width, N) != (3, 4) {
            return fail(format!("expected {N} numbers in each element, got {width}"));
        }
        let zero = std::array::from_fn(|part| if part < width { 0.0 } else { blank[part] });
        let mut elements = vec![zero; count as usize];
        let scaled = |number: f64| unit.map_or(number, |unit| (number / unit).max(-1.0));
        let parts = elements.iter_mut().flat_map(|element: &mut [f64; N]| &mut element[..width]);
        parts
            .zip(dense.iter().flat_map(Elements::numbers))
            .for_each(|(part, number)| *part = scaled(number));
        if let Some([positions, values]) = &sparse {
            let mut values = values.numbers().map(scaled);
            for position in positions.numbers() {
                let Some(element) = elements.get_mut(position as usize) else {
                    return fail(format!("its sparse element {position} is past its end"));
                };
                element[..width]
                    .iter_mut()
                    .zip(&mut values)
                    .for_each(|(part, number)| *part = number);
            }
        }
        Ok(elements)
    }
}
