//! What each format allows: event types, and the members that migration accepts.

use crate::NEWEST_FORMAT;
use crate::json::Node;

pub(crate) const ENVELOPE: &[&str] =
    &["type", "seq", "time", "data", "surfaceOp", "sourceEventSeqs", "ignorable"];
pub(crate) const MESSAGE: &[&str] = &["id", "role", "content", "source"];

/// The role of the message that an event of this type puts on the surface.
pub(crate) fn role(kind: &str, format: u32) -> Option<&'static str> {
    Some(match kind {
        "user/message" => "user",
        "assistant/message" => "assistant",
        "tool/result" if format < 4 => "user",
        "tool/result" => "tool",
        "system/message" => "system",
        "developer/message" => "developer",
        _ => return None,
    })
}

/// Whether the hosts that write `format` know this event type.
pub(crate) fn is_known(kind: &str, format: u32) -> bool {
    match kind {
        "assistant/chunk" => format < 2,
        "tool/code-dispatch" | "tool/code-dispatch-start" => format < 3,
        "assistant/attempt" | "feedback/message-delete" | "feedback/message-put" => format >= 2,
        "deliverables/presented"
        | "image/offload"
        | "subagent/catalog"
        | "system/message"
        | "tool/ptc-dispatch"
        | "tool/ptc-dispatch-start"
        | "workspace/changes" => format >= 3,
        "developer/message" | "job/registered" | "job/settled" | "working-directory/change" => {
            format >= 4
        }
        _ if is_late(kind, 4) => format >= 4,
        _ => data_members(kind).is_some(),
    }
}

/// Whether DSH may have added things to `format` that this crate doesn't know. DSH adds types and
/// members without raising the format's number, but never to a format that it has left behind.
pub(crate) fn still_grows(format: u32) -> bool {
    format == NEWEST_FORMAT
}

/// Whether only pre-release hosts wrote this type. A repair must not take it for a plugin's, and remove it.
pub(crate) fn is_retired(kind: &str) -> bool {
    matches!(kind, "request/header-delta" | "mode/set" | "steering/message")
        || matches!(kind.strip_prefix("compact/"), Some("start" | "summary" | "end" | "prune"))
}

/// Whether `format` gained this type only after the release that our checks are tested against:
/// DSH 0.1.0-rc.8 for format 0, and 0.2.1-rc.2 for format 4.
pub(crate) fn is_late(kind: &str, format: u32) -> bool {
    match kind {
        "model/selection" | "subagent/model-selection-policy" | DELIVERY => format == 0,
        "action-cards/decision"
        | "agent/retry"
        | "environment/change"
        | "subagent-name/bound"
        | "team/mode"
        | "workspace-root/change" => format == 4,
        _ => false,
    }
}

pub(crate) const DELIVERY: &str = "session-log-deepseek/delivery-accepted";

/// The members that migration accepts in the data of a format-0 event.
#[rustfmt::skip]
pub(crate) fn data_members(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "step/start" | "step/end" => &["turn", "step"],
        "assistant/chunk" => &["turn", "step", "chunk"],
        "assistant/message" => &["turn", "step", "message", "usage", "interrupted"],
        "tool/call" => &["turn", "step", "callId", "name", "arguments"],
        "tool/result" => &["turn", "step", "message", "error", "meta"],
        "user/message" => MESSAGE,
        "turn/start" => &["turn"],
        "turn/end" => &["turn", "reason"],
        "agent/inbox/spliced" => &["target", "start", "inserted", "removedCount", "outcome"],
        "agent-preset/selected" => &["agentPreset"],
        "approval/asked" => &["id", "toolName", "callId", "reason"],
        "approval/decided" => &["id", "outcome"],
        "approval/policy" => &["policy", "source"],
        "command/done" => &["commandId", "kind", "text", "sourceEventSeq"],
        "command/run" => &["commandId", "name", "source", "args"],
        "compaction/start" => &["compactionId", "turn", "sourceCommandId"],
        "compaction/end" => &["compactionId", "turn", "sourceCommandId", "error"],
        "compaction/prune" => &["shadowedRange", "shadowedSeqs", "shadowedTokenCount"],
        "compaction/summary" => &["compactionId", "summary", "shadowedRange", "shadowedSeqs",
            "shadowedTokenCount", "provider", "model", "sourceCommandId", "maxTokens", "usage",
            "rawOutput", "llmStreamCall"],
        "feedback/record" => &["text"],
        "goal/change" => &["kind", "version", "operation", "goal", "roundsStarted", "createdAt",
            "updatedAt", "cleared", "clearedAt"],
        "hook/invoked" => &["turn", "point", "dialect", "handlerId", "matcher"],
        "hook/result" => &["turn", "point", "handlerId", "decision", "durationMs", "exitCode",
            "stderrSummary"],
        "llm/retry" => &["retryId", "turn", "step", "provider", "mode", "policyKey", "retry",
            "delayMs", "failure", "maxRetries"],
        "llm/retry-started" => &["retryId", "turn", "step", "retry"],
        "model/selection" => &["provider", "model", "reasoningEffort"],
        "permission/preset" => &["preset"],
        "plan/mode" => &["active"],
        "request/context" => &["provider", "model", "contextWindow"],
        "request/header" => &["header", "reason", "startsSeries"],
        "sandbox/mode" => &["mode", "source"],
        "schedule/change" => &["version", "operation", "schedule", "id", "acceptedAt"],
        DELIVERY => &["sessionId", "throughSeq"],
        "session/end-seed" => &[],
        "session/title" => &["title", "messageSeqs", "source"],
        "session/title-llm-request" => &["titleProvider", "messageSeqs", "route", "system",
            "messages", "maxTokens"],
        "subagent/descriptor" => &["mode", "version", "provider", "label", "agentProvider",
            "agentModel", "agentReasoningEffort", "persona", "toolFilter"],
        "subagent/model-selection-policy" => &["allowedModels"],
        "team/member" => &["version", "teamId", "member"],
        "team/message/delivered" => &["version", "teamId", "messageId", "targetId"],
        "team/message/queued" => &["version", "teamId", "message"],
        "team/task" => &["version", "teamId", "task"],
        "todo/write" => &["todos"],
        "tool-workflow/agent-end" => &["runId", "seq", "outcome"],
        "tool-workflow/agent-start" => &["runId", "seq", "label", "childId", "phase"],
        "tool-workflow/run-end" => &["runId", "stopReason"],
        "tool-workflow/run-start" => &["runId", "name"],
        "tool/code-dispatch" => &["rootCallId", "parentCallId", "subCallId", "name", "arguments",
            "isError", "content"],
        "tool/code-dispatch-start" => &["rootCallId", "parentCallId", "subCallId", "name",
            "arguments"],
        "web/deepseek-search-llm-request" => &["endpoint", "apiVersion", "body"],
        _ => return None,
    })
}

/// The members that migration accepts in this source, or `None` if it accepts no such source.
#[rustfmt::skip]
pub(crate) fn source_members(source: Node) -> Option<&'static [&'static str]> {
    Some(match &*source.get("kind").text() {
        "model" => &["kind", "provider", "model", "replayState"],
        "tool" => &["kind", "callId"],
        "user" => &["kind", "rpcId", "clientTimeZone"],
        "plugin" if source.get("plugin").is_filled_string() => plugin_members(source),
        "agent-instructions" => &["kind", "form", "changes", "baseline", "baselineIdentity"],
        "agent-message" | "coordinator" | "subagent-report" => &["kind", "form", "senderSessionId"],
        "goal" => &["kind", "goalId", "revision", "round", "change"],
        "session-reference" => &["kind", "form", "version", "references"],
        "skill-catalog" => &["kind", "form", "entries", "update"],
        "skill-invocation" => &["kind", "name", "form"],
        "subagent-settled" => &["kind", "form", "summary", "senderSessionId"],
        "team-message" => &["kind", "teamId", "messageId", "senderId", "senderName"],
        "webhook" => &["kind", "provider", "source", "deliveryId", "ruleId", "form", "summary"],
        _ => return None,
    })
}

/// A plugin's `form` is accepted only with the member that goes with it.
pub(crate) fn plugin_members(source: Node) -> &'static [&'static str] {
    match &*source.get("form").text() {
        "notice" if source.get("summary").is_string() => &["kind", "plugin", "form", "summary"],
        "snapshot" if source.get("sections").is_array() => &["kind", "plugin", "form", "sections"],
        "instructions" | "catalog" | "relay" | "recall" => &["kind", "plugin", "form"],
        _ if source.get("plugin").is("compact") => {
            &["kind", "plugin", "compactionId", "sourceCommandId"]
        }
        _ => &["kind", "plugin"],
    }
}

/// The members that migration accepts in a content block of this type.
pub(crate) fn block_members(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "text" | "reasoning" => &["type", "text"],
        "tool-call" => &["type", "id", "name", "arguments"],
        "tool-result" => &["type", "toolCallId", "content", "isError"],
        "image" | "file" => &["type", "attachment"],
        _ => return None,
    })
}

/// Whether migration accepts this as the cause of an aborted turn.
pub(crate) fn is_abort_cause(cause: Node) -> bool {
    match &*cause.get("kind").text() {
        "hook" => cause.get("reason").is_string() && cause.members().count() == 2,
        "user" | "parent" | "disposed" | "legacy" => cause.members().count() == 1,
        _ => false,
    }
}
