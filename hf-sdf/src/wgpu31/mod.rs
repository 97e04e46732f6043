//! Runs the shader of [`crate::gpu`] on wgpu 31. No other module has wgpu's types.
//!
//! ```
//! use hf_grid::{CellRect, HeightSource, Heightfield, SampleGrid};
//! use hf_sdf::gpu::{GpuError, Job};
//! use hf_sdf::wgpu31::Composer;
//! use hf_sdf::{Composition, Shape};
//!
//! let (ground, mut shapes) = (Heightfield::default(), Composition::default());
//! shapes.set(7, Shape::circle(20.0)?.with_height(5.0)?.place(&ground))?;
//!
//! let mut composer = match Composer::open() { // Or Composer::new(&device, &queue).
//!     Err(GpuError::NoAdapter(_)) => return Ok(()),
//!     opened => opened?,
//! };
//! let samples = CellRect::new([-64, -64], [63, 63]);
//! let maps = composer.create_maps(SampleGrid::default(), samples, 0)?;
//! composer.compose(&Job::new(&shapes, &ground), &maps, samples, ())?;
//!
//! // Bind maps.heights() in your own shaders, or fetch the result.
//! let relief = composer.read(&maps)?;
//! assert_eq!((relief.height([3, 4]), relief.pick([3.0, 4.0])), (5.0, Some(7)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod maps;

use std::task::{Context, Poll, Waker};

use hf_brush::Progress;
use hf_grid::{CellRect, HeightSource};
pub use wgpu;
use wgpu::{Buffer, BufferUsages, Device, Queue};

use crate::ShapeError;
use crate::gpu::{BUFFER_BYTES, GpuError, Job, Packed, WGSL, check_limit};
use crate::tile::SIDE;
pub use maps::Maps;

/// The most samples along a side of one dispatch, so that none is long or needs much memory.
const PART: u32 = 1024;

/// The shader's pipeline and buffers on one device.
#[derive(Debug)]
pub struct Composer {
    device: Device,
    queue: Queue,
    pipeline: wgpu::ComputePipeline,
    buffers: [Option<wgpu::Buffer>; 5],
    packed: Packed,
}

impl Composer {
    /// Uses a device of the caller's, and its queue. It needs no features. Fails if the device has no
    /// compute shaders, or too few storage bindings.
    pub fn new(device: &Device, queue: &Queue) -> Result<Self, GpuError> {
        let limits = device.limits();
        for (what, needed, limit) in [
            ("storage buffers", 4, limits.max_storage_buffers_per_shader_stage),
            ("storage textures", 3, limits.max_storage_textures_per_shader_stage),
            ("invocations in a workgroup", 64, limits.max_compute_invocations_per_workgroup),
        ] {
            check_limit(what, needed, limit.into())?;
        }
        let pipeline = checked(device, || {
            let source = wgpu::ShaderSource::Wgsl(WGSL.into());
            device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: LABEL,
                layout: None,
                module: &device
                    .create_shader_module(wgpu::ShaderModuleDescriptor { label: LABEL, source }),
                entry_point: Some("compose"),
                compilation_options: Default::default(),
                cache: None,
            })
        })?;
        let (buffers, packed) = Default::default();
        Ok(Self { device: device.clone(), queue: queue.clone(), pipeline, buffers, packed })
    }

    /// Opens a device on the fastest Vulkan, Metal or Direct3D 12 adapter, or fails with
    /// [`GpuError::NoAdapter`]. `WGPU_BACKEND` chooses among them. In a browser, use [`Self::new`].
    pub fn open() -> Result<Self, GpuError> {
        let must_wait = || GpuError::NoAdapter("it must be awaited on this platform".into());
        if wgpu::Instance::enabled_backend_features().is_empty() {
            return Err(GpuError::NoAdapter("wgpu has no backend for this platform".into()));
        }
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        let adapter = now(instance.request_adapter(&options)).ok_or_else(must_wait)?;
        let adapter = adapter.map_err(|error| GpuError::NoAdapter(error.into()))?;
        let wanted =
            wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let opened = now(adapter.request_device(&wanted)).ok_or_else(must_wait)?;
        let (device, queue) = opened.map_err(failed)?;
        Self::new(&device, &queue)
    }

    /// The device that the maps are on.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Submits the work that computes these samples of the maps afresh, and does not wait for it. It
    /// is cut into parts that fit the device's buffers.
    ///
    /// Fails if the job has more layers than the maps, if one tile of 64 by 64 samples is past the
    /// device's limits or those of [`Packed::pack`], or if it is cancelled. The parts that were done
    /// stay done.
    pub fn compose<G: HeightSource + ?Sized>(
        &mut self,
        job: &Job<G>,
        maps: &Maps,
        samples: CellRect,
        mut progress: impl Progress,
    ) -> Result<(), GpuError> {
        check_limit("layers of material maps", job.layers().into(), maps.layers.into())?;
        let Some(samples) = samples.intersection(maps.samples) else { return Ok(()) };
        job.shapes.check(maps.grid, samples)?;
        let parts = samples.chunks(PART).area() as f32;
        for (index, (_, part)) in samples.split(PART).enumerate() {
            progress.report(index as f32 / parts).continue_value().ok_or(ShapeError::Cancelled)?;
            self.compose_part(job, maps, part, PART)?;
        }
        Ok(())
    }

    /// `part` lies in one chunk of this `side`.
    fn compose_part<G: HeightSource + ?Sized>(
        &mut self,
        job: &Job<G>,
        maps: &Maps,
        part: CellRect,
        side: u32,
    ) -> Result<(), GpuError> {
        let packed = self.packed.pack(job, maps.grid, part, maps.samples.min()).and_then(|()| {
            let largest = self.packed.buffers().iter().map(|bytes| bytes.len() as u64).max();
            check_limit(BUFFER_BYTES, largest.unwrap_or(0), self.largest_buffer())
        });
        match packed {
            Ok(()) => checked(&self.device.clone(), || self.dispatch(maps))
                // A buffer that could not be made must not be kept.
                .inspect_err(|_| self.buffers = Default::default()),
            Err(GpuError::PastLimit { what: BUFFER_BYTES, .. }) if side > SIDE as u32 => {
                let mut quarters = part.split(side / 2);
                quarters
                    .try_for_each(|(_, quarter)| self.compose_part(job, maps, quarter, side / 2))
            }
            failure => failure,
        }
    }

    fn largest_buffer(&self) -> u64 {
        let limits = self.device.limits();
        limits.max_storage_buffer_binding_size.min(limits.max_buffer_size) & !3
    }

    fn dispatch(&mut self, maps: &Maps) {
        let (device, queue, largest) = (&self.device, &self.queue, self.largest_buffer());
        let slots = self.buffers.iter_mut().zip(self.packed.buffers());
        let buffers = slots.enumerate().map(|(binding, (slot, bytes))| {
            slot.take_if(|buffer| buffer.size() < bytes.len() as u64);
            let kind = if binding == 0 { BufferUsages::UNIFORM } else { BufferUsages::STORAGE };
            let size = (bytes.len().next_power_of_two() as u64).min(largest);
            let buffer = slot.get_or_insert_with(|| create_buffer(device, size, kind));
            queue.write_buffer(buffer, 0, bytes);
            Buffer::as_entire_binding(buffer)
        });
        let resources = buffers.chain(maps.views.iter().map(wgpu::BindingResource::TextureView));
        let entries = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource });
        let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: LABEL,
            layout: &self.pipeline.get_bind_group_layout(0),
            entries: &entries.collect::<Vec<_>>(),
        });
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let [x, y, z] = self.packed.workgroups();
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(x, y, z);
        drop(pass);
        queue.submit([encoder.finish()]);
    }
}

const LABEL: Option<&str> = Some("hf-sdf");

fn create_buffer(device: &Device, size: u64, kind: BufferUsages) -> Buffer {
    let usage = kind | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: LABEL,
        size,
        usage,
        mapped_at_creation: false,
    })
}

fn failed(error: impl ToString) -> GpuError {
    GpuError::Device(error.to_string())
}

/// Outside a browser, wgpu's futures are ready at once.
fn now<T>(future: impl Future<Output = T>) -> Option<T> {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => Some(value),
        Poll::Pending => None,
    }
}

/// Catches the errors on which wgpu would otherwise panic.
fn checked<T>(device: &Device, work: impl FnOnce() -> T) -> Result<T, GpuError> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let value = work();
    let first =
        scopes.into_iter().rev().fold(None, |first, scope| first.or(now(scope.pop()).flatten()));
    first.map_or(Ok(value), |error| Err(failed(error)))
}
