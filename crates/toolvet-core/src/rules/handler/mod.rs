//! Tools whose code disagrees with their definition. These rules need a project's source.

registry! {
    param_unread::ParamUnread,
    param_undeclared::ParamUndeclared,
    param_demanded::ParamDemanded,
    handler_default_differs::HandlerDefaultDiffers,
    handler_values_differ::HandlerValuesDiffer,
    tool_not_dispatched::ToolNotDispatched,
    tool_not_listed::ToolNotListed,
    output_mismatch::OutputMismatch,
    hint_untrue::HintUntrue,
    hint_too_cautious::HintTooCautious,
    hints_dropped::HintsDropped,
}
