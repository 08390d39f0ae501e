//! A kernel's shared arrays that have rows, how it indexes them, and what that says of its block.

use crate::analysis::address::{self, Base, Index};
use crate::analysis::lanes;
use crate::llvm::{Analyses, Block, Function, Global, Inst, Opcode, TypeKind, Value};
use crate::tables::address_spaces::SHARED;
use crate::tables::multiprocessors::MOST_STATIC_SHARED;
use std::collections::{HashMap, HashSet};

const WIDEST: u32 = 16;
pub const MOST_THREADS: i64 = 1024;
/// An index that leaves room for fewer threads along an axis is taken to say nothing of the block.
const FEWEST_THREADS: [i64; 3] = [8, 2, 2];
/// How many conditions, or blocks before an access, are looked through.
const DEEPEST: usize = 4;

pub struct Access<'m> {
    pub inst: Inst<'m>,
    pub bytes: i64,
    /// The width of the access that llc or ptxas makes of it and its neighbours.
    pub width: i64,
    pub offset: i64,
    /// What the indices together are a multiple of.
    pub step: i64,
    /// In the order in which the kernel computes them.
    pub indices: Vec<Index<'m>>,
    /// Whether only the threads with some `threadIdx` make it.
    pub is_guarded: bool,
}

pub struct Array<'m> {
    pub variable: Global<'m>,
    /// The bytes of a row first, and those of the whole last.
    sizes: Vec<i64>,
    pub accesses: Vec<Access<'m>>,
    /// Whether its address goes anywhere but to those.
    pub escapes: bool,
}

/// The most threads that the block is taken to have along each axis.
pub type Shape = [i64; 3];

pub fn find<'m>(analyses: &Analyses, kernel: Function<'m>) -> Vec<Array<'m>> {
    let mut seen = HashSet::new();
    let objects = kernel.instructions().filter_map(|inst| inst.accessed_pointer()?.pointed_object().as_global());
    let is_static = |it: &Global| it.ty().address_space() == Some(SHARED) && !it.is_declaration();
    objects.filter(|it| is_static(it) && seen.insert(*it)).filter_map(|it| Array::of(analyses, kernel, it)).collect()
}

impl<'m> Array<'m> {
    fn of(analyses: &Analyses, kernel: Function<'m>, variable: Global<'m>) -> Option<Self> {
        let module = kernel.module();
        let types = std::iter::successors(Some(variable.value_type()), |ty| ty.subtypes().first().copied());
        let sizes = types.take_while(|ty| matches!(ty.kind(), TypeKind::Array { .. })).map(|ty| module.size_of(ty));
        let mut sizes: Vec<_> = sizes.map(|size| Some(size? as i64)).collect::<Option<_>>()?;
        sizes.reverse();
        let is_unwritten = variable.initializer().is_some_and(Value::is_undefined);
        if sizes.len() < 2 || !is_unwritten || !sizes.iter().all(|size| (1..=MOST_STATIC_SHARED as i64).contains(size))
        {
            return None;
        }

        let (mut pending, mut found, mut escapes) = (vec![*variable], Vec::new(), false);
        while let Some(pointer) = pending.pop() {
            for user in pointer.users() {
                let is_access = |inst: &Inst| {
                    inst.function() == kernel
                        && analyses.is_reachable(inst.block())
                        && inst.accessed_pointer() == Some(pointer)
                        && inst.operands().filter(|&operand| operand == pointer).count() == 1
                };
                match (user.operator(), user.as_inst().filter(is_access)) {
                    (Some(Opcode::GetElementPtr | Opcode::AddrSpaceCast), _) => pending.push(user),
                    (_, Some(inst)) => found.push(inst),
                    _ => escapes = true,
                }
            }
        }
        let values = kernel.parameters().into_iter().chain(kernel.instructions().map(Value::from));
        let places: HashMap<_, _> = values.zip(0..).collect();
        found.sort_by_key(|inst| places[&**inst]);
        let split = |inst: Inst<'m>| (inst, address::split(module, inst.accessed_pointer().expect("it is an access")));
        let found: Vec<_> = found.into_iter().map(split).collect();
        let key = |inst: Inst<'m>, base: &Base<'m>, offset: i64| (inst.block(), inst.may_write(), base.clone(), offset);
        let taken: HashSet<_> = found.iter().map(|(inst, (base, offset))| key(*inst, base, *offset)).collect();

        let describe = |&(inst, (ref base, offset)): &(Inst<'m>, (Base<'m>, i64))| {
            let ty = match inst.opcode() {
                Opcode::Load => inst.ty(),
                Opcode::Store => inst.operand(0).ty(),
                _ => inst.operand(1).ty(),
            };
            let bytes = module.stored_size_of(ty)? as i64;
            let is_small = |number: i64| number.unsigned_abs() <= u32::MAX.into();
            let is_plain = |index: &Index| is_small(index.2) && places.contains_key(&index.0);
            if base.object != *variable || bytes == 0 || !is_small(offset) || !base.indices.iter().all(is_plain) {
                return None;
            }
            let is_joined = [-bytes, bytes].iter().any(|step| taken.contains(&key(inst, base, offset + step)));
            let alone = (bytes as u32).next_power_of_two().min(inst.stated_alignment()).clamp(1, WIDEST);
            let step = base.index_alignment(module, WIDEST);
            let width = if is_joined { step.max(alone) } else { alone };
            let mut indices = base.indices.clone();
            indices.sort_by_key(|index| places[&index.0]);
            Some(Access {
                inst,
                bytes,
                width: width.into(),
                offset,
                step: step.into(),
                indices,
                is_guarded: is_guarded(inst.block()),
            })
        };
        Some(Array { variable, sizes, accesses: found.iter().map(describe).collect::<Option<_>>()?, escapes })
    }

    /// Without the function that declares it.
    pub fn name(&self) -> String {
        self.variable.demangled_name().rsplit("::").next().unwrap_or_default().to_owned()
    }

    pub fn row(&self) -> i64 {
        self.sizes[0]
    }

    pub fn size(&self) -> i64 {
        self.sizes[self.sizes.len() - 1]
    }
}

/// The largest block whose indices stay inside their dimensions. It is only a guess, which the kernel must test.
pub fn guess_shape(arrays: &[Array]) -> Shape {
    let mut shape = [MOST_THREADS; 3];
    for array in arrays {
        for access in array.accesses.iter().filter(|access| !access.is_guarded) {
            for &(index, _, scale) in access.indices.iter().filter(|index| index.2 > 0) {
                let dimension = array.sizes.iter().find(|&&size| size > scale);
                let (Some(axis), Some(size)) = (lanes::thread_axis(index), dimension) else { continue };
                let threads = (size - access.offset.rem_euclid(*size) - access.bytes) / scale + 1;
                if threads >= FEWEST_THREADS[axis] {
                    shape[axis] = shape[axis].min(threads);
                }
            }
        }
    }
    shape
}

fn is_guarded(block: Block) -> bool {
    fn tests_thread(condition: Value, depth: usize) -> bool {
        condition.as_inst().is_some_and(|inst| match inst.opcode() {
            Opcode::ICmp => lanes::thread_axis(inst.operand(0)).is_some() && inst.operand(1).is_constant(),
            Opcode::And | Opcode::Or | Opcode::Select => {
                depth > 0 && inst.operands().any(|it| tests_thread(it, depth - 1))
            }
            _ => false,
        })
    }
    let before = std::iter::successors(Some(block), |it| <[_; 1]>::try_from(it.predecessors()).ok().map(|[from]| from));
    before.skip(1).take(DEEPEST).filter_map(|it| it.terminator().choice_condition()).any(|it| tests_thread(it, DEEPEST))
}

impl Access<'_> {
    /// The row that its constant offset leads to, if its indices then either move by whole rows or stay inside that row.
    pub fn first_row(&self, analyses: &Analyses, row: i64, shape: Shape) -> Option<i64> {
        let (mut low, mut high) = (self.offset as f64, (self.offset + self.bytes - 1) as f64);
        for &(index, sign, scale) in self.columns(row) {
            let (least, most) = match lanes::thread_axis(index) {
                Some(axis) => (0.0, (shape[axis] - 1) as f64),
                None => analyses.integer_range(index, sign, self.inst),
            };
            let (one, other) = (least * scale as f64, most * scale as f64);
            (low, high) = (low + one.min(other), high + one.max(other));
        }
        let [first, last] = [low, high].map(|end| (end / row as f64).floor());
        (first == last && low.abs() <= u32::MAX.into()).then_some(first as i64)
    }

    /// The indices that do not move by whole rows.
    pub fn columns(&self, row: i64) -> impl Iterator<Item = &Index<'_>> {
        self.indices.iter().filter(move |index| index.2 % row != 0)
    }
}
