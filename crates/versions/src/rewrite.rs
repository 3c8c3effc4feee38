//! Makes the edited copy of one message.

use bridle_session_log::{Block, Message};

use crate::Error;

/// A copy of `original` with `text` in one block, or in place of all its text blocks.
pub(crate) fn rewrite(
    original: &Message,
    block: Option<usize>,
    text: &str,
    remove: &[usize],
) -> Result<Message, Error> {
    let blocks = &original.content;
    if let Some(&index) = remove.iter().find(|&&at| !blocks.get(at).is_some_and(is_attachment)) {
        return Err(Error::NotAttachment(index));
    }
    let target = block.or_else(|| blocks.iter().position(|block| block.as_text().is_some()));
    let is_blank = text.trim().is_empty();
    let mut content = Vec::new();
    for (index, mut kept) in blocks.iter().cloned().enumerate() {
        let is_kept = match &mut kept {
            Block::Text { text: old, .. } | Block::Reasoning { text: old, .. }
                if target == Some(index) =>
            {
                text.clone_into(old);
                !is_blank
            }
            Block::Text { .. } => block.is_some(),
            // The turn ends at an edited reply, so its calls would never be answered.
            Block::ToolCall { .. } => false,
            _ => !remove.contains(&index),
        };
        if is_kept {
            content.push(kept);
        }
    }
    if target.is_none() && !is_blank {
        content.push(Block::text(text));
    }
    if content.is_empty() || (is_blank && !original.is_human()) {
        return Err(Error::EmptyEdit);
    }
    let mut message = original.clone();
    message.content = content;
    // A provider's record of the reply as streamed would be replayed instead of the edit.
    message.source.extra.retain(|key, _| key != "replayState");
    Ok(message)
}

/// Whether the block is an image or a file.
pub fn is_attachment(block: &Block) -> bool {
    matches!(block, Block::Image { .. } | Block::Other(_))
}
