//! One stored line: an event, or a run of streamed chunks packed together.

mod outline;
pub(crate) mod schema;

use std::borrow::Cow;

use crate::json::Node;

/// A line that has a type and a place in the sequence. Its payload has not been checked.
#[derive(Debug, Clone)]
pub(crate) struct Row<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) kind: Cow<'a, str>,
    pub(crate) seq: u64,
    /// How many events it stands for.
    pub(crate) len: u64,
    pub(crate) packed: bool,
    pub(crate) data: Node<'a>,
}

impl<'a> Row<'a> {
    /// The error says why the value is not a row.
    pub(crate) fn new(node: Node<'a>, format: u32) -> Result<Self, &'static str> {
        let (kind, data) = (node.get("type"), node.get("data"));
        if !kind.is_string() {
            return Err("it has no type");
        }
        let kind = kind.text();
        let packed =
            format < 2 && matches!(&*kind, "text-chunks" | "reasoning-chunks" | "tool-call-chunks");
        let seq = node.get(if packed { "seq0" } else { "seq" }).count().ok_or("it has no seq")?;
        let mut row = Self { node, kind, seq, len: 1, packed, data };
        if packed {
            row.len = row.packed_len().ok_or("its packed chunks are malformed")?;
        }
        Ok(row)
    }

    /// The pieces of text in a packed row.
    pub(crate) fn deltas(&self) -> Node<'a> {
        self.data.get(if self.kind == "tool-call-chunks" { "args" } else { "texts" })
    }

    fn packed_len(&self) -> Option<u64> {
        let (data, gaps) = (self.data, self.data.get("dt"));
        let members = match &*self.kind {
            "tool-call-chunks" if !data.get("id").is_string() => return None,
            "tool-call-chunks" => 6 + usize::from(data.get("name").is_string()),
            _ => 5,
        };
        let len = self.deltas().items().try_fold(0, |n, text| text.is_string().then_some(n + 1))?;
        let times = gaps.items().try_fold(1, |n, gap| gap.integer().map(|_| n + 1))?;
        let exact = self.node.members().count() == 4 && data.members().count() == members;
        let placed = ["turn", "step", "index"].iter().all(|key| data.get(key).integer().is_some());
        (exact && placed && gaps.is_array() && self.time().is_some() && len == times).then_some(len)
    }

    /// The time of its first event.
    pub(crate) fn time(&self) -> Option<i64> {
        self.node.get(if self.packed { "time0" } else { "time" }).integer()
    }

    /// The `type` of its events.
    pub(crate) fn event_kind(&self) -> &str {
        if self.packed { "assistant/chunk" } else { &self.kind }
    }

    pub(crate) fn is_chunk(&self) -> bool {
        self.event_kind() == "assistant/chunk"
    }

    pub(crate) fn is_appended(&self) -> bool {
        self.node.get("surfaceOp").is("append")
    }

    /// From format 2: whether everything before it is a parent's history.
    pub(crate) fn is_inherited_marker(&self) -> bool {
        self.kind == "session/end-seed" && self.data.get("inherited").is_true()
    }

    /// The turn and step that it names.
    pub(crate) fn step(&self) -> Option<(u32, u32)> {
        self.data.get("turn").count().zip(self.data.get("step").count())
    }

    /// The message that it puts on the surface.
    pub(crate) fn message(&self) -> Node<'a> {
        match &*self.kind {
            "user/message" => self.data,
            kind if schema::role(kind, 0).is_some() => self.data.get("message"),
            _ => Node::default(),
        }
    }

    /// Every message in it, on the surface or not.
    pub(crate) fn messages(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let list = match &*self.kind {
            "agent/inbox/spliced" => self.data.get("inserted"),
            "session/title-llm-request" => self.data.get("messages"),
            _ => Node::default(),
        };
        Some(self.message()).filter(|message| message.exists()).into_iter().chain(list.items())
    }

    /// The tool calls that its message makes.
    pub(crate) fn calls(&self) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.message().get("content").items().filter(|block| block.get("type").is("tool-call"))
    }

    /// The call that its message answers.
    pub(crate) fn answers(&self) -> Node<'a> {
        self.message().get("source").get("callId")
    }

    /// Whether it is the host's own result for a call that never began.
    pub(crate) fn is_not_started(&self) -> bool {
        self.data.get("error").get("code").is("TOOL_NOT_STARTED")
    }

    /// Its `sourceEventSeqs`, with ranges spelled out, or `None` if they are malformed. A row can't
    /// cite more than the `earlier` events that came before it, which bounds what a range costs.
    pub(crate) fn sources(&self, earlier: u64) -> Option<Vec<u64>> {
        let list = self.node.get("sourceEventSeqs");
        let (mut seqs, mut ranged) = (Vec::new(), false);
        for entry in list.items() {
            if !entry.is_array() {
                seqs.push(entry.count()?);
                continue;
            }
            let ends: Vec<u64> = entry.items().map(Node::count).collect::<Option<_>>()?;
            let [first, last] = ends[..] else { return None };
            if last.checked_sub(first)? + seqs.len() as u64 >= earlier {
                return None;
            }
            seqs.extend(first..=last);
            ranged = true;
        }
        let ordered = !ranged || seqs.is_sorted_by(|a, b| a < b);
        (ordered && (list.is_array() || !list.exists())).then_some(seqs)
    }
}
