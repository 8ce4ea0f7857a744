//! What tools and parameters say about themselves.

registry! {
    description_missing::DescriptionMissing,
    description_short::DescriptionShort,
    description_missing_or_short::DescriptionMissingOrShort,
    param_description_missing::ParamDescriptionMissing,
    says_what_not_when::SaysWhatNotWhen,
    optional_param_undocumented::OptionalParamUndocumented,
    scaffold_left::ScaffoldLeft,
    template_debris::TemplateDebris,
    example_wrapped::ExampleWrapped,
    self_praise::SelfPraise,
    word_misspelt::WordMisspelt,
    description_lowercase::DescriptionLowercase,
}
