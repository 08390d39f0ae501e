//! Orders a function's blocks so that each comes after those that lead to it, and after any loop that does.
//!
//! The text's own order will not do: it puts rare paths after the place where they join the others.

use crate::code::Block;

/// Drops the blocks that nothing leads to.
pub fn sort(blocks: Vec<Block>) -> Vec<Block> {
    let successors: Vec<_> = blocks.iter().map(|block| block.successors.clone()).collect();
    let mut predecessors = vec![Vec::new(); blocks.len()];
    for (from, targets) in successors.iter().enumerate() {
        targets.iter().for_each(|&to| predecessors[to].push(from));
    }
    let mut graph = Graph { successors, predecessors, is_open: vec![true; blocks.len()] };
    let mut order = Vec::new();
    graph.order_from(0, &mut order);

    let mut places = vec![usize::MAX; blocks.len()];
    order.iter().enumerate().for_each(|(place, &block)| places[block] = place);
    let mut kept: Vec<_> = blocks.into_iter().zip(&places).filter(|&(_, &place)| place != usize::MAX).collect();
    kept.sort_by_key(|&(_, place)| place);
    kept.iter_mut().flat_map(|(block, _)| &mut block.successors).for_each(|target| *target = places[*target]);
    kept.into_iter().map(|(block, _)| block).collect()
}

struct Graph {
    successors: Vec<Vec<usize>>,
    predecessors: Vec<Vec<usize>>,
    /// The blocks that a search may enter.
    is_open: Vec<bool>,
}

impl Graph {
    /// Puts `head` first. With it closed, the rest fall into strongly connected parts, which are the inner loops;
    /// Kosaraju's two searches find them in order.
    fn order_from(&mut self, head: usize, order: &mut Vec<usize>) {
        order.push(head);
        let mut reached = postorder(head, &self.successors, &mut self.is_open);
        reached.pop();
        self.is_open.fill(false);
        reached.iter().for_each(|&block| self.is_open[block] = true);
        let mut parts = Vec::new();
        for &block in reached.iter().rev() {
            if self.is_open[block] {
                parts.push((block, postorder(block, &self.predecessors, &mut self.is_open)));
            }
        }
        for (first, part) in parts {
            if part.len() == 1 {
                order.push(first);
            } else {
                part.iter().for_each(|&block| self.is_open[block] = true);
                self.order_from(first, order);
            }
        }
    }
}

/// Closes the blocks that it visits.
fn postorder(start: usize, edges: &[Vec<usize>], is_open: &mut [bool]) -> Vec<usize> {
    let (mut finished, mut path) = (Vec::new(), vec![(start, edges[start].iter())]);
    is_open[start] = false;
    while let Some((block, targets)) = path.last_mut() {
        if let Some(&next) = targets.find(|&&next| is_open[next]) {
            is_open[next] = false;
            path.push((next, edges[next].iter()));
        } else {
            finished.push(*block);
            path.pop();
        }
    }
    finished
}
