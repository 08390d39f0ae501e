//! Each kernel's registers and spills, from `ptxas -v`, and the blocks that they allow.

use std::collections::BTreeMap;

pub type ResourcesBySymbol = BTreeMap<String, Resources>;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Resources {
    pub registers: u32,
    pub stack_bytes: u32,
    /// Stores and loads together.
    pub spill_bytes: u32,
    pub launch_bound: Option<u32>,
}

impl Resources {
    /// A multiprocessor has four files of 16,384 registers, and gives them to warps in units of 256.
    pub fn largest_block(self) -> u32 {
        let warps = 4 * (16384 / (self.registers.max(1) * 32).next_multiple_of(256));
        (warps * 32).min(self.launch_bound.unwrap_or(1024))
    }
}

/// Of kernels with one symbol in several sources, it keeps the one with the most registers.
pub fn parse_ptxas(log: &str) -> ResourcesBySymbol {
    let mut kernels = ResourcesBySymbol::new();
    let mut entry = None;
    let mut described = "";
    for line in log.lines() {
        let number_before = |unit| line.split_once(unit)?.0.split_whitespace().next_back()?.parse::<u32>().ok();
        if let Some((_, rest)) = line.split_once("Compiling entry function '") {
            entry = rest.split('\'').next().map(|symbol| (symbol, Resources::default()));
        } else if let Some((_, symbol)) = line.split_once("Function properties for ") {
            described = symbol.trim();
        } else if let Some((symbol, kernel)) = &mut entry {
            if let Some(bytes) = number_before("bytes stack frame").filter(|_| described == *symbol) {
                kernel.stack_bytes = bytes;
                kernel.spill_bytes =
                    ["bytes spill stores", "bytes spill loads"].into_iter().filter_map(number_before).sum();
            } else if let Some(registers) = number_before("registers").filter(|_| line.contains(": Used ")) {
                let kept = kernels.entry(symbol.to_string()).or_default();
                if registers >= kept.registers {
                    *kept = Resources { registers, ..*kernel };
                }
                entry = None;
            }
        }
    }
    kernels
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_called_function_is_not_its_kernel() {
        let log = "\
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Function properties for k
    160 bytes stack frame, 24 bytes spill stores, 36 bytes spill loads
ptxas info    : Function properties for _Z1gPfi
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Used 40 registers, used 0 barriers, 168 bytes cumulative stack size
ptxas info    : Compiling entry function 'k' for 'sm_90'
ptxas info    : Used 8 registers, used 0 barriers";
        let kernel = Resources { registers: 40, stack_bytes: 160, spill_bytes: 60, launch_bound: None };
        assert_eq!(parse_ptxas(log), [("k".into(), kernel)].into());
    }

    #[test]
    fn registers_and_bounds_limit_the_block() {
        let block =
            |registers, launch_bound| Resources { registers, launch_bound, ..Resources::default() }.largest_block();
        assert_eq!(
            [8, 64, 65, 80, 128, 129, 255].map(|registers| block(registers, None)),
            [1024, 1024, 896, 768, 512, 384, 256]
        );
        assert_eq!(block(168, Some(128)), 128);
    }
}
