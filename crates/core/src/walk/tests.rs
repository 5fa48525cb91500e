use super::*;

/// A tree of numbers, in which a function gives each node's children.
struct Numbers(fn(u64) -> Result<Vec<u64>>, usize);

impl Reader for Numbers {
    fn roots(&mut self) -> Result<Vec<Root>> {
        Ok(vec![Root { handle: Handle::new(0_u64), window: None }])
    }

    fn read(&mut self, handles: &[Handle]) -> Result<Vec<Option<Node>>> {
        self.1 += 1;
        let node = |handle: &Handle| {
            let children = self.0(*handle.native())?.into_iter().map(Handle::new).collect();
            Ok(Some(Node { children, ..Node::default() }))
        };
        handles.iter().map(node).collect()
    }
}

/// How many nodes were read, in how many exchanges, and with which gaps.
fn walked(children: fn(u64) -> Result<Vec<u64>>) -> Result<(usize, usize, Vec<GapCode>)> {
    let mut reader = Numbers(children, 0);
    let tree = walk(&mut reader, &[], Scope::Visible, Deadline::after(std::time::Duration::from_secs(600)))?;
    Ok((tree.nodes.len(), reader.1, tree.gaps.iter().map(|gap| gap.code).collect()))
}

#[test]
fn a_level_is_one_exchange() {
    assert_eq!(walked(|n| Ok(if n == 0 { (1..=100).collect() } else { vec![] })).unwrap(), (101, 2, vec![]));
}

#[test]
fn a_tree_that_loops_is_read_once_and_has_a_gap() {
    assert_eq!(walked(|n| Ok(vec![(n + 1) % 3, 0])).unwrap(), (3, 3, vec![GapCode::TreeCycle]));
    assert_eq!(walked(|n| Ok(vec![n])).unwrap(), (1, 1, vec![GapCode::TreeCycle]));
}

#[test]
fn a_node_with_two_parents_is_no_loop() {
    let shared = |n| Ok([vec![1, 2], vec![3], vec![3], vec![]][n as usize].clone());
    assert_eq!(walked(shared).unwrap(), (4, 3, vec![]));
}

#[test]
fn a_tree_at_the_limits_is_whole() {
    let deep = walked(|n| Ok(Vec::from_iter((n + 1 < MAX_DEPTH as u64).then_some(n + 1)))).unwrap();
    assert_eq!(deep, (MAX_DEPTH, MAX_DEPTH, vec![]));
    let wide = walked(|n| Ok(if n == 0 { (1..MAX_NODES as u64).collect() } else { vec![] })).unwrap();
    assert_eq!((wide.0, wide.2), (MAX_NODES, vec![]));
}

#[test]
fn an_endless_tree_ends_with_a_gap() {
    assert_eq!(walked(|n| Ok(vec![n + 1])).unwrap(), (MAX_DEPTH, MAX_DEPTH, vec![GapCode::TreeLimit]));
    let (nodes, _, gaps) = walked(|n| Ok((1..=100).map(|child| n * 100 + child).collect())).unwrap();
    assert_eq!(nodes, MAX_NODES);
    assert_eq!(gaps, [GapCode::TreeLimit]);
}

#[test]
fn silence_is_an_error_at_first_and_a_gap_later() {
    assert_eq!(walked(|_| Err(crate::Error::unresponsive())).unwrap_err().code, Code::AppUnresponsive);
    let stalls = |n| if n < 2 { Ok(vec![n + 1]) } else { Err(crate::Error::unresponsive()) };
    assert_eq!(walked(stalls).unwrap(), (2, 3, vec![GapCode::AppUnresponsive]));
}
