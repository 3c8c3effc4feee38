use std::ops::RangeInclusive;

use serde_json::Value;

use crate::{Block, Body, Event, Message, Role, SurfaceOp};

/// The *surface*: the messages that the model sees, after compaction and other replacements.
///
/// Before format 3 the system prompt is not on it, but in the latest `request/header`.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Surface {
    nodes: Vec<(u64, Message)>,
}

/// A message that the host would not put on the surface.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SurfaceError {
    /// It neither appends nor replaces.
    #[error("the message at seq {seq} has no valid surfaceOp")]
    NoOperation {
        /// The event.
        seq: u64,
    },
    /// What it replaces is not on the surface.
    #[error("seq {seq} replaces seqs {start} to {end}, which are not a run of current messages")]
    NoSuchRun {
        /// The event.
        seq: u64,
        /// The first seq that it names.
        start: u64,
        /// The last seq that it names.
        end: u64,
    },
}

impl SurfaceError {
    /// A stable name for the cause.
    pub fn code(&self) -> &'static str {
        match self {
            Self::NoOperation { .. } => "surface_no_operation",
            Self::NoSuchRun { .. } => "surface_no_such_run",
        }
    }
}

impl Surface {
    /// An empty surface.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next event.
    ///
    /// # Errors
    ///
    /// If the event's message has no place on the surface, which is then unchanged.
    pub fn apply(&mut self, event: &Event) -> Result<(), SurfaceError> {
        let seq = event.seq;
        match (event.message(), &event.surface_op, &event.body) {
            (Some(message), Some(SurfaceOp::Append), _) => self.nodes.push((seq, message.clone())),
            (Some(message), &Some(SurfaceOp::Replace { start, end, .. }), _) => {
                let run = find_run(&self.nodes, start, end);
                let run = run.ok_or(SurfaceError::NoSuchRun { seq, start, end })?;
                self.nodes.splice(run, [(seq, message.clone())]);
            }
            (Some(_), ..) => return Err(SurfaceError::NoOperation { seq }),
            (None, _, Body::Other { kind, data }) if kind == "image/offload" => {
                data["targets"].as_array().into_iter().flatten().for_each(|at| self.offload(at));
            }
            (None, ..) => {}
        }
        Ok(())
    }

    fn offload(&mut self, target: &Value) {
        let Some((_, message)) = self.nodes.iter_mut().find(|(seq, _)| target["seq"] == *seq)
        else {
            return;
        };
        let blocks = match &mut message.content[..] {
            [Block::ToolResult { content, .. }] => content,
            blocks => blocks,
        };
        let images = blocks.iter_mut().filter_map(|block| match block {
            Block::Image { extra, .. } => Some(extra),
            _ => None,
        });
        for (index, image) in images.enumerate() {
            if target["imageIndexes"].as_array().is_some_and(|all| all.contains(&index.into())) {
                image.insert("offloaded".into(), true.into());
            }
        }
    }

    /// The seq of each event on the surface, in order.
    pub fn seqs(&self) -> impl Iterator<Item = u64> {
        self.nodes.iter().map(|(seq, _)| *seq)
    }

    /// What the next request would send. Empty assistant, system and developer messages stay on
    /// the surface but are not sent.
    pub fn messages(&self) -> impl DoubleEndedIterator<Item = &Message> {
        let messages = self.nodes.iter().map(|(_, message)| message);
        messages
            .filter(|sent| matches!(sent.role, Role::User | Role::Tool) || !sent.content.is_empty())
    }
}

/// The positions of the nodes from seq `start` to seq `end`.
pub(crate) fn find_run<T>(
    nodes: &[(u64, T)],
    start: u64,
    end: u64,
) -> Option<RangeInclusive<usize>> {
    let last = nodes.iter().rposition(|(seq, _)| *seq == end)?;
    Some(nodes[..=last].iter().rposition(|(seq, _)| *seq == start)?..=last)
}
