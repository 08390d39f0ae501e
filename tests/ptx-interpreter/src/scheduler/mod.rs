//! Runs a launch: its blocks one after another, and each warp of a block until it ends, waits or spins.

mod barriers;
mod warp;

use std::fmt;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use gpu_runner::{Arg, Grid, local_bytes};

pub use warp::{Frame, Patience};

use crate::driver::Heap;
use crate::footprint::Recorder;
use crate::images::{Object, Objects};
use crate::lanes::WARP_SIZE;
use crate::memory::{Memory, Space, junk};
use crate::{Fault, Module, Options};
use barriers::Barriers;
use warp::Warp;

const MOST_THREADS: u64 = 1024;
const MOST_PRINTED: usize = 1 << 26;
/// As the driver aligns a buffer.
const BUFFER_ALIGNMENT: u64 = 256;

/// What all the threads of a launch share.
pub struct Device {
    pub memory: Memory,
    pub heap: Heap,
    pub objects: Objects,
    pub printed: Vec<u8>,
    pub grid: Grid,
    /// Of dynamic shared memory.
    pub shared_bytes: u32,
    pub block: [u32; 3],
    pub options: Options,
    /// The instructions that all warps have run.
    pub clock: u64,
    pub recorder: Option<Recorder>,
    started: Instant,
}

impl Device {
    /// Counts instructions, and now and then looks whether the launch is still within its limits.
    #[inline]
    fn tick(&mut self, instructions: u64) -> Result<()> {
        let before = self.clock;
        self.clock += instructions;
        if before >> 14 != self.clock >> 14 {
            ensure!(self.started.elapsed() < self.options.time_limit, Stuck("it has passed its time limit"));
            ensure!(self.printed.len() < MOST_PRINTED, Stuck("it prints without end"));
        }
        Ok(())
    }
}

/// A kernel that never ends. It is no fault, because on a card it would hang.
#[derive(Debug)]
struct Stuck(&'static str);

impl fmt::Display for Stuck {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.0)
    }
}

impl std::error::Error for Stuck {}

pub fn launch(
    module: &Module,
    name: &str,
    grid: Grid,
    args: &mut [Arg],
    options: Options,
    mut recorder: Option<&mut Recorder>,
) -> Result<Result<String, Fault>> {
    let mut functions = module.functions.iter().enumerate().filter(|(_, function)| function.name == name);
    let kernel = functions.find_map(|(index, function)| Some((index, function.kernel_parameters.as_ref()?)));
    let (kernel, parameters) = kernel.with_context(|| format!("no kernel named {name}"))?;
    ensure!(parameters.len() == args.len(), "{name} takes {} arguments, not {}", parameters.len(), args.len());
    let threads: u64 = grid.threads.into_iter().map(u64::from).product();
    ensure!((1..=MOST_THREADS).contains(&threads) && !grid.blocks.contains(&0), "a card cannot launch {grid:?}");

    let (mut memory, mut objects) = (module.memory.clone(), Objects::default());
    let buffers: Vec<_> = args.iter().map(|arg| upload(arg, &mut memory)).collect();
    for (index, (arg, &(address, size))) in args.iter().zip(parameters).enumerate() {
        let value = match arg {
            Arg::Scalar(bytes) => bytes.as_slice(),
            Arg::Local(_) => &local_bytes(&args[..index]).to_le_bytes(),
            &Arg::ReadImage(image, _) | &Arg::WriteImage(image, _) => {
                image.check(contents(arg))?;
                let (address, is_surface) = (buffers[index].unwrap_or(0), matches!(arg, Arg::WriteImage(..)));
                &image.parameter(objects.add(Object { image, address, is_surface }))
            }
            _ => &pointer(&args[..=index], &buffers)?.to_le_bytes(),
        };
        // Bytes that an argument lacks are zeros.
        let parameter = memory[Space::Param].bytes(address, size).expect("it has been allocated");
        parameter.iter_mut().zip(value).for_each(|(place, byte)| *place = *byte);
        if let Some(recorder) = &mut recorder {
            recorder.add_argument(buffers[index].unwrap_or(0), contents(arg).len());
        }
    }
    let mut device = Device {
        memory,
        heap: Heap::default(),
        objects,
        printed: Vec::new(),
        grid,
        shared_bytes: local_bytes(args),
        block: [0; 3],
        options,
        clock: 0,
        recorder: recorder.as_deref_mut().map(std::mem::take),
        started: Instant::now(),
    };
    let outcome = run_grid(module, kernel, threads as usize, &mut device);
    if let Some((recorder, filled)) = recorder.zip(device.recorder.take()) {
        *recorder = filled;
    }
    let printed = String::from_utf8_lossy(&device.printed).into_owned();
    match outcome.with_context(|| format!("block {:?}", device.block)) {
        Err(error) if error.is::<Stuck>() => return Err(error.context(format!("{name} never ends"))),
        Err(error) => return Ok(Err(Fault { printed, reason: format!("{error:#}") })),
        Ok(()) => {}
    }
    for (arg, buffer) in args.iter_mut().zip(buffers) {
        if let (Arg::Output(bytes) | Arg::Placed(bytes, _) | Arg::WriteImage(_, bytes), Some(address)) = (arg, buffer) {
            bytes.copy_from_slice(&device.memory[Space::Global].free(address).expect("a kernel cannot free it"));
        }
    }
    Ok(Ok(printed))
}

/// The bytes of an argument's own buffer.
fn contents<'a>(arg: &'a Arg) -> &'a [u8] {
    match arg {
        Arg::Input(bytes) | Arg::ReadImage(_, bytes) => bytes,
        Arg::Output(bytes) | Arg::Placed(bytes, _) | Arg::WriteImage(_, bytes) => bytes,
        Arg::Scalar(_) | Arg::Local(_) | Arg::Within { .. } => &[],
    }
}

/// Gives the address of the argument's own buffer, if it has one.
fn upload(arg: &Arg, memory: &mut Memory) -> Option<u64> {
    let (bytes, skew) = (contents(arg), if let Arg::Placed(_, placement) = arg { placement.skew as u64 } else { 0 });
    (!bytes.is_empty()).then(|| memory[Space::Global].allocate_skewed(bytes.to_vec(), BUFFER_ALIGNMENT, skew))
}

/// What the kernel gets for the last of `args`, given their buffers.
fn pointer(args: &[Arg], buffers: &[Option<u64>]) -> Result<u64> {
    let last = args.len() - 1;
    Ok(match (&args[last], buffers[last]) {
        (&Arg::Within { argument, offset }, _) => {
            ensure!(argument < last, "argument {argument} is not an earlier pointer");
            pointer(&args[..=argument], buffers)?.wrapping_add_signed(offset)
        }
        (Arg::Placed(_, placement), Some(start)) => start.wrapping_add_signed(placement.pointer_offset),
        (_, start) => start.unwrap_or(0),
    })
}

fn run_grid(module: &Module, kernel: usize, threads: usize, device: &mut Device) -> Result<()> {
    let mut warps: Vec<_> = (0..threads).step_by(WARP_SIZE).map(|first| Warp::new(module, first..threads)).collect();
    let [width, height, depth] = device.grid.blocks;
    for block in (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z]))) {
        device.block = block;
        device.recorder.iter_mut().for_each(Recorder::start_block);
        device.memory[Space::Shared] = module.memory[Space::Shared].clone();
        if let Some(start) = module.dynamic_shared {
            device.memory[Space::Shared].allocate_at(start, junk(device.shared_bytes as usize));
        }
        warps.iter_mut().for_each(|warp| warp.start(kernel));
        run_block(&mut warps, device)?;
    }
    Ok(())
}

fn run_block(warps: &mut [Warp], device: &mut Device) -> Result<()> {
    let mut barriers = Barriers::default();
    while let Some(unfinished) = warps.iter().position(|warp| !warp.has_ended()) {
        let before = device.clock;
        for index in unfinished..warps.len() {
            warps[index].run(device)?;
            barriers.settle(warps, index, device)?;
        }
        if device.clock == before {
            let stuck = Stuck("deadlock: its threads wait for others that never arrive");
            bail!(anyhow::Error::new(stuck).context(warps[unfinished].whereabouts()));
        }
    }
    Ok(())
}
