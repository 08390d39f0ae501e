//! Pads the rows of a static shared array where the lanes of a warp would wait for one bank.
//!
//! ```text
//! __shared__ float tile[32][32];   tile[threadIdx.x][threadIdx.y]    // before: 32 words of one bank
//! __shared__ float tile[32][33];   tile[threadIdx.x][threadIdx.y]    // after: one word of each
//! ```
//!
//! Byte `b` moves to `b + b / row * padding`, so an index may still run past a row's end into the next. That division is
//! needed only where it cannot be done here. For `threadIdx` it can if the block is small enough, so the kernel tests its
//! block's shape, and keeps its old body for the other shapes.

mod arrays;
mod banks;
mod room;

use super::OPTIMIZED;
use crate::analysis::frequency;
use crate::analysis::lanes::{self, AXES, WARP};
use crate::analysis::pressure::Pressures;
use crate::analysis::versions::may_have_versions;
use crate::emit::versions;
use crate::job::{Job, registers};
use crate::llvm::{Analyses, Binary, Builder, Expr, Function, Opcode};
use arrays::{Access, Array, MOST_THREADS, Shape};
use banks::{LINE, WORD, Warp};

/// Padding must save a cycle of shared memory for this many instructions, and one in this many of the array's cycles.
const WORK_FOR_A_CYCLE: f64 = 16.0;
const LEAST_SHARE: f64 = 4.0;
/// A kernel that takes more runs too few warps to keep the banks busy.
const MOST_REGISTERS: u32 = 128;
/// What finding a row at run time costs, in such cycles.
const DIVISION: f64 = 1.0;
/// A block may be smaller than its indices allow, so none is taken to have more threads than this. One whose indices say nothing
/// is taken to have this many along that axis.
const LARGEST_LIKELY_BLOCK: i64 = 256;
const UNKNOWN_EXTENT: Shape = [64, 2, 1];

struct Plan<'a, 'm> {
    array: &'a Array<'m>,
    padding: i64,
    /// For each access, unless it must be found at run time.
    first_rows: Vec<Option<i64>>,
}

/// Says whether it has padded any array.
pub fn run(job: &mut Job, kernel: Function) -> bool {
    let analyses = job.analyses(kernel);
    let arrays = arrays::find(&analyses, kernel);
    if arrays.is_empty() || !may_have_versions(kernel) {
        return false;
    }
    let shape = arrays::guess_shape(&arrays);
    let is_read = [0, 1, 2].map(|axis| kernel.instructions().any(|inst| lanes::thread_axis(*inst) == Some(axis)));
    let is_flat = !is_read[1] && !is_read[2];
    let extent = [0, 1, 2].map(|axis| match shape[axis] {
        _ if !is_read[axis] => 1,
        MOST_THREADS => UNKNOWN_EXTENT[axis],
        most => 1 << most.ilog2(),
    });
    let mut warp = Warp::new(&analyses, extent);
    let plans: Vec<_> = arrays.iter().filter_map(|array| Plan::of(&analyses, &mut warp, array, shape)).collect();
    if plans.is_empty() || Pressures::default().of(kernel).low > MOST_REGISTERS {
        return false;
    }
    let plans = allowed(job, kernel, plans, extent.iter().product::<i64>().clamp(WARP, LARGEST_LIKELY_BLOCK));
    if plans.is_empty() {
        return false;
    }

    let bounded: Vec<_> = (0..AXES.len()).filter(|&axis| plans.iter().any(|plan| plan.relies_on(axis))).collect();
    if !bounded.is_empty() || !is_flat {
        versions::keep_copy_unless(kernel, |builder| {
            let size = |axis: usize| builder.nvvm(&format!("read.ptx.sreg.ntid.{}", AXES[axis]), &[]);
            // Other warps would have other conflicts.
            let has_such_warps = if is_flat { builder.bool(true) } else { (size(0) & (extent[0].min(WARP) - 1)).eq(0) };
            bounded.iter().fold(has_such_warps, |all, &axis| size(axis).ult(shape[axis] + 1) & all)
        });
    }
    for plan in &plans {
        let (name, row) = (plan.array.name(), plan.array.row());
        OPTIMIZED.rewrote(job, plan.array.accesses[0].inst, || {
            format!("the rows of {name} are padded from {row} to {} bytes, to avoid bank conflicts", row + plan.padding)
        });
        plan.apply();
    }
    true
}

/// Leaves out the plans that might do harm, and says why.
fn allowed<'a, 'm>(job: &mut Job, kernel: Function, mut plans: Vec<Plan<'a, 'm>>, threads: i64) -> Vec<Plan<'a, 'm>> {
    let mut spare = room::spare_bytes(job, kernel, threads as u64);
    plans.retain(|Plan { array, padding, first_rows }| {
        let variable = array.variable;
        let may_straddle = |(access, first_row): (&Access, &Option<i64>)| {
            let alignment = access.inst.stated_alignment().min(variable.preferred_alignment());
            first_row.is_none() && (i64::from(alignment) % access.bytes != 0 || array.row() % access.bytes != 0)
        };
        let growth = (array.size() / array.row() * padding) as u64;
        let reason = match spare {
            _ if array.escapes || !(variable.is_local() || variable.is_discardable() && job.sees_whole_program()) => {
                "its address is used for more than this kernel's loads, stores and atomics"
            }
            _ if array.accesses.iter().zip(first_rows).any(may_straddle) => "an access may span two rows",
            _ if !registers::has_room(kernel) => "the kernel has no registers to spare",
            None => "the kernel may use dynamic shared memory, or code that is not seen here",
            Some(bytes) if bytes < growth => "fewer blocks might then fit",
            Some(bytes) => {
                spare = Some(bytes - growth);
                return true;
            }
        };
        job.missed(array.accesses[0].inst, || {
            format!(
                "lanes conflict on the banks of {}, which is not padded since {reason}; declaring its rows {padding} bytes longer \
                 would part them",
                array.name()
            )
        });
        false
    });
    plans
}

impl<'a, 'm> Plan<'a, 'm> {
    /// The least padding that saves most, if that pays.
    fn of<'w>(analyses: &Analyses, warp: &mut Warp<'w>, array: &'a Array<'m>, shape: Shape) -> Option<Self>
    where
        'm: 'w,
    {
        let (row, runs) = (array.row(), |access: &Access| frequency::of(analyses, access.inst.block()) as f64);
        let unguarded = array.accesses.iter().filter(|access| !access.is_guarded);
        let known: Vec<_> = unguarded.filter_map(|access| Some((access, warp.offsets(access)?))).collect();
        let cycles = |padding: i64| {
            let of_access = |(access, offsets): &(&Access, Vec<i64>)| {
                let inside = offsets.iter().filter(|offset| (0..array.size()).contains(offset));
                let padded: Vec<_> = inside.map(|offset| offset + offset / row * padding).collect();
                runs(access) * banks::cycles(access, &padded)
            };
            known.iter().map(of_access).sum::<f64>()
        };
        let step = array.accesses.iter().map(|access| access.width).fold(WORD, i64::max);
        let paddings = (step..LINE.min(row + 1)).step_by(step as usize);
        let (padding, after) = paddings.map(|it| (it, cycles(it))).min_by(|one, other| one.1.total_cmp(&other.1))?;

        let first_rows: Vec<_> = array.accesses.iter().map(|access| access.first_row(analyses, row, shape)).collect();
        let divisions = array.accesses.iter().zip(&first_rows).filter(|it| it.1.is_none()).map(|it| runs(it.0));
        let before = cycles(0);
        let saved = before - after - DIVISION * divisions.sum::<f64>();
        let pays = saved * LEAST_SHARE >= before && saved * WORK_FOR_A_CYCLE >= frequency::work(analyses) as f64;
        pays.then_some(Plan { array, padding, first_rows })
    }

    /// Whether it is right only for blocks that keep to the shape along this axis.
    fn relies_on(&self, axis: usize) -> bool {
        let settled = self.array.accesses.iter().zip(&self.first_rows).filter(|it| it.1.is_some());
        settled.flat_map(|it| it.0.columns(self.array.row())).any(|index| lanes::thread_axis(index.0) == Some(axis))
    }

    fn apply(&self) {
        let Plan { array, padding, .. } = *self;
        let (variable, row) = (array.variable, array.row());
        let module = variable.module();
        variable.replace_contents(module.int(8).array((array.size() / row * (row + padding)) as u64).undefined());
        let mut replaced = Vec::new();
        for (access, first_row) in array.accesses.iter().zip(&self.first_rows) {
            let (inst, builder) = (access.inst, Builder::before(access.inst));
            let sum = |scaled: &dyn Fn(i64) -> i64| {
                let terms =
                    access.indices.iter().map(|it| builder.expr(it.0).convert_as(it.1, module.int(32)) * scaled(it.2));
                terms.reduce(|sum: Expr, term| sum + term).unwrap_or(builder.i32(0))
            };
            let (varying, constant) = match first_row {
                Some(first) => {
                    let padded = |scale| if scale % row == 0 { scale / row * (row + padding) } else { scale };
                    (sum(&padded), access.offset + first * padding)
                }
                None => {
                    // Neighbours that must lie in one row share the division, and so can still be joined.
                    let rest = access.offset.rem_euclid(access.step.min(row & -row));
                    let offset = sum(&|scale| scale) + (access.offset - rest);
                    (offset + offset.binary(Binary::SDiv, row) * padding, rest)
                }
            };
            let old = inst.accessed_pointer().expect("it is an access");
            let new = builder.expr(variable).convert(old.ty()).offset(varying).offset(builder.i32(constant));
            inst.set_operand((inst.opcode() == Opcode::Store).into(), new);
            if i64::from(inst.stated_alignment()) > padding & -padding {
                inst.align_to(1 << padding.trailing_zeros());
            }
            replaced.push(old);
        }
        replaced.into_iter().for_each(|pointer| pointer.erase_if_dead());
    }
}
