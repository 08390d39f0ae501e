//! The intrinsics of NVIDIA's NVVM IR that LLVM lacks, each as the LLVM intrinsics that give the same instructions.

use super::toolkit::Call;
use crate::llvm::{Expr, Function, Module, Type, TypeKind};
use crate::tables::ptx_words::{Shuffle, Vote};

/// Takes the call and a form's name, and gives the parts of the result.
type Build = for<'b> fn(&Call<'b>, &str) -> Vec<Expr<'b>>;

pub struct Intrinsic<'m> {
    pub ty: Type<'m>,
    /// The operand that chooses among the forms, if there are several.
    pub mode: Option<usize>,
    /// Each mode, and the name that it stands for after `llvm.nvvm.`.
    pub forms: Vec<(i64, String)>,
    /// An operand that must be the constant 0.
    pub zero: Option<usize>,
    build: Build,
}

const SHUFFLES: [Shuffle; 4] = [Shuffle::Index, Shuffle::Up, Shuffle::Down, Shuffle::Butterfly];
const VOTES: [Vote; 4] = [Vote::All, Vote::Any, Vote::Uniform, Vote::Ballot];
const FENCES: [(i64, &str); 4] = [(0, "membar.gl"), (1, "membar.cta"), (2, "membar.sys"), (4, "fence.sc.cluster")];
const CLUSTER_BARRIERS: [(i64, &str); 3] = [(0, "arrive"), (1, "wait"), (16, "arrive.relaxed")];
const GEOMETRIES: [&str; 3] = ["m16n16k16", "m32n8k16", "m8n32k16"];
const LAYOUTS: [&str; 2] = ["row", "col"];
const LAYOUT_PAIRS: [&str; 4] = ["row.row", "row.col", "col.row", "col.col"];
/// The words that a thread holds of a matrix that is multiplied.
const FACTOR_WORDS: usize = 8;

impl<'m> Intrinsic<'m> {
    /// What a declaration's name stands for, whatever type it is given.
    pub fn of(symbol: Function<'m>) -> Option<Intrinsic<'m>> {
        let (module, name) = (symbol.module(), symbol.name());
        let words: Vec<_> = name.strip_prefix("llvm.nvvm.")?.split('.').collect();
        let (word, flag, void) = (module.int(32), module.int(1), module.void());
        let (pair, test) = (module.structure(&[word, flag]), flag.function(&[module.pointer(0)]));
        Some(match words[..] {
            ["shfl", "sync", "i32"] => {
                let forms = (0..).zip(SHUFFLES.map(|mode| format!("shfl.sync.{mode}.i32p")));
                several(pair.function(&[word; 5]), 1, forms, |c, name| invoke(c, name, &[c[0], c[2], c[3], c[4]]))
            }
            ["vote", "sync"] => {
                let forms = (0..).zip(VOTES.map(|mode| format!("vote.{mode}.sync")));
                several(pair.function(&[word, word, flag]), 1, forms, vote)
            }
            ["match", "all", "sync", ty @ ("i32" | "i64")] => {
                let value = if ty == "i32" { word } else { module.int(64) };
                single(pair.function(&[word, value]), &format!("match.all.sync.{ty}p"), forward)
            }
            ["membar"] => {
                let forms = FENCES.map(|(mode, name)| (mode, name.to_owned()));
                several(void.function(&[word]), 0, forms, |c, name| invoke(c, name, &[]))
            }
            ["cluster", "barrier"] => {
                let forms = CLUSTER_BARRIERS.map(|(mode, name)| (mode, format!("barrier.cluster.{name}")));
                several(void.function(&[word]), 0, forms, |c, name| invoke(c, name, &[]))
            }
            ["isspacep", "cluster_shared"] => single(test, "isspacep.shared.cluster", forward),
            ["isspacep", "grid_const"] => single(test, "isspacep.param", test_space_in_assembly),
            // LLVM declares this one too, but its back end knows only the form without the metadata.
            ["texsurf", "handle", _] if symbol.is_intrinsic() => match symbol.value_type().parameters()[..] {
                [metadata, variable] if variable.address_space().is_some() => {
                    let ty = module.int(64).function(&[metadata, variable]);
                    single(ty, "texsurf.handle.internal", |c, name| invoke(c, name, &[c[1]]))
                }
                _ => return None,
            },
            ["hmma", geometry, ref rest @ ..] if GEOMETRIES.contains(&geometry) => matrix(symbol, geometry, rest)?,
            _ => return None,
        })
    }

    /// Whether a call has its type. The result may be a named struct.
    pub fn fits(&self, called_as: Type) -> bool {
        !called_as.is_variadic()
            && called_as.parameters() == self.ty.parameters()
            && called_as.result().kind() == self.ty.result().kind()
            && part_types(called_as.result()) == part_types(self.ty.result())
    }

    /// The parts of the call's result. A mode that is not constant is tested, since inlining usually makes it one.
    pub fn build<'b>(&self, call: &Call<'b>) -> Vec<Expr<'b>> {
        self.first_that_applies(call, &self.forms)
    }

    fn first_that_applies<'b>(&self, call: &Call<'b>, forms: &[(i64, String)]) -> Vec<Expr<'b>> {
        let Some(((number, name), rest)) = forms.split_first() else {
            call.builder.intrinsic("llvm.trap", &[], &[]);
            return part_types(call.result).into_iter().map(|ty| call.builder.expr(ty.zero())).collect();
        };
        let (this, later) = (|| (self.build)(call, name), || self.first_that_applies(call, rest));
        let Some(mode) = self.mode.map(|at| call[at]) else { return this() };
        match mode.value.as_int() {
            Some(known) if known == *number => this(),
            Some(_) => later(),
            None => call.builder.branch(mode.eq(*number), this, later),
        }
    }
}

fn single<'m>(ty: Type<'m>, name: &str, build: Build) -> Intrinsic<'m> {
    Intrinsic { ty, mode: None, forms: vec![(0, name.to_owned())], zero: None, build }
}

fn several(ty: Type, mode: usize, forms: impl IntoIterator<Item = (i64, String)>, build: Build) -> Intrinsic {
    Intrinsic { ty, mode: Some(mode), forms: forms.into_iter().collect(), zero: None, build }
}

/// `hmma`, which LLVM calls `wmma`. A name's last word repeats the type of its pointer, in more than one spelling.
fn matrix<'m>(symbol: Function<'m>, geometry: &str, words: &[&str]) -> Option<Intrinsic<'m>> {
    let module = symbol.module();
    let word = module.int(32);
    let space = symbol.value_type().parameters().first().and_then(|pointer| pointer.address_space());
    let place = [module.pointer(space.unwrap_or(0)), word, word];
    let in_layouts = |action: &str, element: &str| {
        (0..).zip(LAYOUTS.map(|layout| format!("wmma.{geometry}.{action}.{layout}.stride.{element}")))
    };
    let load = |fragment: &[Type<'m>], forms| {
        several(module.structure(fragment).function(&place), 2, forms, |c, name| invoke(c, name, &[c[0], c[1]]))
    };
    Some(match *words {
        ["ld", factor @ ("a" | "b"), _] => load(&[word; FACTOR_WORDS], in_layouts(&format!("load.{factor}"), "f16")),
        ["ld", "c", element, _] => load(&accumulator(module, element)?, in_layouts("load.c", element)),
        ["st", "c", element, _] => {
            let ty = module.void().function(&[&place[..], &accumulator(module, element)?].concat());
            several(ty, 2, in_layouts("store.d", element), |c, name| {
                invoke(c, name, &[&c.arguments[..1], &c.arguments[3..], &c.arguments[1..2]].concat())
            })
        }
        ["mma", result, addend] => {
            let parameters = [vec![word; 2 + 2 * FACTOR_WORDS], accumulator(module, addend)?].concat();
            let ty = module.structure(&accumulator(module, result)?).function(&parameters);
            let forms =
                (0..).zip(LAYOUT_PAIRS.map(|layouts| format!("wmma.{geometry}.mma.{layouts}.{result}.{addend}")));
            Intrinsic { zero: Some(1), ..several(ty, 0, forms, |c, name| invoke(c, name, &c.arguments[2..])) }
        }
        _ => return None,
    })
}

/// What a thread holds of a matrix of sums. Halves travel two to a word.
fn accumulator<'m>(module: Module<'m>, element: &str) -> Option<Vec<Type<'m>>> {
    match element {
        "f16" => Some(vec![module.int(32); 4]),
        "f32" => Some(vec![module.float(); 8]),
        _ => None,
    }
}

fn part_types(result: Type) -> Vec<Type> {
    match result.kind() {
        TypeKind::Void => Vec::new(),
        TypeKind::Struct => result.subtypes(),
        _ => vec![result],
    }
}

fn forward<'b>(call: &Call<'b>, name: &str) -> Vec<Expr<'b>> {
    invoke(call, name, &call.arguments)
}

/// Calls `llvm.nvvm.NAME`, which takes and gives the same bits, perhaps as other types.
fn invoke<'b>(call: &Call<'b>, name: &str, arguments: &[Expr<'b>]) -> Vec<Expr<'b>> {
    let overload = arguments.first().map(|first| first.ty());
    let callee = call.module().intrinsic(&format!("llvm.nvvm.{name}"), overload.as_slice()).expect("LLVM has it");
    let typed = arguments.iter().zip(callee.value_type().parameters());
    let result = call.builder.call(callee, &typed.map(|(argument, ty)| argument.bitcast(ty)).collect::<Vec<_>>());
    let part = |at| if result.ty().is_aggregate() { result.part(at) } else { result };
    (0..).zip(part_types(call.result)).map(|(at, ty)| part(at).bitcast(ty)).collect()
}

/// A ballot is the word and any other vote the flag. NVVM IR leaves the other part undefined.
fn vote<'b>(call: &Call<'b>, name: &str) -> Vec<Expr<'b>> {
    let outcome = call.builder.nvvm(name, &[call[0], call[2]]);
    [call.i32(0), call.bool(false)].map(|blank| if blank.ty() == outcome.ty() { outcome } else { blank }).into()
}

fn test_space_in_assembly<'b>(call: &Call<'b>, instruction: &str) -> Vec<Expr<'b>> {
    let constraints = if call.module().word_bits() == 64 { "=b,l" } else { "=b,r" };
    vec![call.builder.asm(call.result, &format!("{instruction} $0, $1;"), constraints, false, &[call[0]])]
}
