//! By what chain of calls a kernel comes to each function, for diagnostics.

use crate::llvm::{Frame, Function, Inst, Module, Value, demangle};
use std::collections::{HashMap, HashSet, VecDeque};

/// Longer chains are shown by their start and their kernel.
const LONGEST_CHAIN: usize = 12;

/// Searches breadth first from `roots`, through calls and through references that could become calls. `visit` gets
/// each function that is not yet in `seen`, with the instruction that leads to it.
pub fn search<'m>(
    roots: impl IntoIterator<Item = Function<'m>>,
    seen: &mut HashSet<Value<'m>>,
    mut visit: impl FnMut(Function<'m>, Inst<'m>),
) {
    let mut queue: VecDeque<_> = roots.into_iter().filter(|&root| seen.insert(root.into())).collect();
    while let Some(caller) = queue.pop_front() {
        for inst in caller.instructions() {
            let mut references: Vec<_> = inst.operands().filter(|operand| operand.is_constant()).collect();
            while let Some(reference) = references.pop() {
                if !seen.insert(reference) {
                    continue;
                }
                if let Some(callee) = reference.as_function() {
                    visit(callee, inst);
                    queue.push_back(callee);
                } else {
                    // A variable's operand is its initialiser, and an alias's is its target.
                    references.extend(reference.operands());
                }
            }
        }
    }
}

/// A shortest way to each function, from a kernel where there is one. It holds names, so it outlives changes.
pub struct CallChains {
    callers: HashMap<String, Caller>,
    kernels: HashSet<String>,
}

struct Caller {
    frames: Vec<Frame>,
    root: String,
}

impl CallChains {
    pub fn of(module: Module) -> CallChains {
        let kernels: Vec<_> = module.definitions().filter(|function| function.is_kernel()).collect();
        let exported = module.definitions().filter(|function| !function.is_local() && !function.is_used()).collect();
        let (mut callers, mut seen) = (HashMap::<String, Caller>::new(), HashSet::new());
        for roots in [&kernels, &exported] {
            search(roots.iter().copied(), &mut seen, |callee, call| {
                let caller = call.function().name();
                let root = callers.get(&caller).map_or(caller, |further| further.root.clone());
                callers.insert(callee.name(), Caller { frames: call.frames(), root });
            });
        }
        CallChains { callers, kernels: kernels.iter().map(|kernel| kernel.name()).collect() }
    }

    /// Continues `frames`, innermost first, out to a kernel, and puts them in words.
    pub fn describe(&self, mut frames: Vec<Frame>) -> (Vec<Frame>, String) {
        let mut cut_at = None;
        while let Some(caller) = frames.last().and_then(|frame| self.callers.get(&frame.function)) {
            if frames.len() >= LONGEST_CHAIN {
                cut_at = Some(&caller.root);
                break;
            }
            frames.extend_from_slice(&caller.frames);
        }
        let mut text = String::new();
        for (depth, frame) in frames.iter().enumerate() {
            text += if depth == 0 { "in " } else { ", called from " };
            text += &self.title(&frame.function);
            if let Some(at) = frame.location.as_ref().filter(|_| depth > 0) {
                text += &format!(" at {}:{}", at.file, at.line);
            }
        }
        (frames, text + &cut_at.map_or(String::new(), |root| format!(", and so on from {}", self.title(root))))
    }

    fn title(&self, function: &str) -> String {
        format!("{}{}", if self.kernels.contains(function) { "kernel " } else { "" }, demangle(function))
    }
}
