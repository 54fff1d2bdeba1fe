//! The template's own text, where the template has it: `[task name]`, `path/to/file.ts`.

use super::bracketed_slot::brackets_from;
use super::{Hit, Kind, Trigger, UnderStrict};
use crate::summary::SlotKind;
use crate::summary::lexicon::Tag::*;
use crate::summary::text::{Shape, Statement, Tokens};

pub(super) const KIND: Kind = Kind {
    id: "template-text",
    under_strict: UnderStrict::Fails,
    trigger: Trigger::Word(&[TemplateName, TemplatePrompt, TemplateTitle, TemplateValue]),
    vetoes: &[],
    find,
};

fn find(statement: &Statement, index: usize) -> Option<Hit> {
    let (token, label) = (&statement.tokens[index], statement.label());
    let mut tokens = index..index + 1;
    let is_in_its_place = if token.is(TemplateTitle) {
        statement.shape == Shape::Heading && index == 0
    } else if token.is(TemplateValue) {
        let is_id = statement.shape == Shape::Key && label.opens_with(&[Phase, Plan]);
        let is_entry = index == 0 && statement.title.all.has(ProductTitle);
        (is_id || is_entry) && statement.is_whole_value(&tokens)
    } else if token.is(TemplateName) {
        // `Greeting: [name]` is the product's own template.
        let has_own_label = statement.is_bookkeeping() || label.has_any(&[NumberedTask, Tasks]);
        let is_alone = statement.tokens.len() == 1;
        (has_own_label || is_alone) && !token.is_quoted && statement.is_whole_value(&tokens)
    } else {
        tokens = brackets_from(statement, index)?;
        let is_described = statement.before(index).has(Describes);
        let is_real_list = label.has(ListKey) && !token.is(ListKey);
        !is_described && !is_real_list && !token.is_quoted && statement.is_whole_value(&tokens)
    };
    if !is_in_its_place {
        return None;
    }
    // A list of tags often keeps the prompt in front of its real entries.
    let slot = if statement.is_bookkeeping() || label.has(ListKey) {
        SlotKind::Bookkeeping
    } else {
        SlotKind::TemplateText
    };
    Some(Hit::plain(statement, slot, tokens))
}
