"""The words for ratings, sets, pairs and spans."""

from crowdagg_core.presentation.messages.templates import Catalogue, Variants

WORDS: Catalogue = {
    "numbers-as-categories": Variants(
        terminal=(
            "The labels are numbers, and are read as categories, so a near miss counts as a full "
            "disagreement. For ratings, give --scale ordinal or --scale interval."
        ),
        screen=(
            "The labels are numbers, and are read as categories, so a near miss counts as a full "
            "disagreement."
        ),
    ),
    "scale-assumed": Variants(
        terminal="The ratings are taken to be on an {scale} scale; --scale names another.",
        screen="The ratings are taken to be on an {scale} scale.",
    ),
    "kind-of-the-files": (
        "These files do not hold answers of the kind {kind!r}. Pairs need the columns left, right and"
        " winner; spans need start and end."
    ),
    "block-as-set": Variants(
        terminal=(
            "{columns:list3} hold only 0 and 1, and are read as one question whose answer is a set of "
            "labels (--kind category keeps them apart)."
        ),
        screen=(
            "{columns:list3} hold only 0 and 1, and are read as one question whose answer is a set of labels."
        ),
    ),
    "block-as-category": (
        "{columns:list3} have exactly one 1 in every row, and are read as one question with these categories."
    ),
    "method-of-kind": "{method!r} is no method for this question. Choose from {known:commas}.",
    "no-settings": "The method {method!r} has no settings for this kind of answer.",
    "method-needs-gold": "The method {method!r} needs gold for at least {needed} items.",
    "median-tied": (
        "{items:#item has|items have} two different middle ratings. The lower one is taken, and the "
        'source says "tied".'
    ),
    "exact-matches": "This counts exact matches, so a near miss is as wrong as any other answer.",
    "icc-too-few": "it needs two items and two raters, and more ratings than these explain",
    "no-spread": "all ratings are the same",
    "icc-with-gaps": (
        "Not every rater rated every item, so the ICCs come from estimated variance components, and "
        "Kendall's W from the mean rank correlation. A mean of ratings is taken to have {k:.3g} of "
        "them."
    ),
    "too-few-shared": "{first:short} and {second:short} share fewer than three items.",
    "decision-not-number": "This is no number.",
    "set-ties": "On {items:#item}, exactly half of the answers hold a label. It is left out there.",
    "rater-lenient": "Rates {offset:.3g} above {reference} on average.",
    "rater-harsh": "Rates {offset:.3g} below {reference} on average.",
    "rater-narrow": "Uses {spread:.0%} of the spread that the others have on the same items.",
    "rater-noisy": "Has a noise of {noise:.3g}, where the usual rater has {usual:.3g}.",
    "set-many": "Gives {own:.2f} labels an answer, where {reference} would have {theirs:.2f}.",
    "set-far": "Has a set F1 of {own:.0%}, where the usual annotator has {usual:.0%}.",
    "no-raters": "There must be at least one rater.",
    "with-reference": "with a true score for {options:#option}",
    "batch-of-other-kind": (
        "The project holds answers of the kind {old!r}, and the batch of the kind {new!r}."
    ),
    "skip-no-pair": "rows without two different options",
    "unclear-winner": (
        "In {rows:#row} the winner is neither left, right, tie nor one of the row's two options: "
        "{cells:quoted}."
    ),
    "pair-columns": "Read as pairwise choices between '{left}' and '{right}'.",
    "pair-prompts": "'{title}' says what the two were compared on.",
    "no-reference": "{file} must have a column of the options and one of their true scores or ranks.",
    "options-apart": (
        "No comparisons join the options across {groups} groups. Each group is ranked apart, and "
        "scores of different groups cannot be compared."
    ),
    "never-loses": (
        "{options:quoted} never lost or never won, so the data sets no limit to the score. The light "
        "ridge keeps it finite."
    ),
    "few-prompts": (
        "With {prompts:#prompt}, the intervals take the comparisons as independent, and hold for "
        "these prompts only."
    ),
    "prefers-side": "Picks the {side} option in {picks:of} of decided pairs.",
    "pair-reversed": (
        "Follows the others' ranking in only {share:.0%} of decided pairs, which is below chance."
    ),
    "pair-random": (
        "Follows the others' ranking in {share:.0%} of decided pairs, where the usual annotator has "
        "{usual:.0%}."
    ),
    "no-systems": "The items have no column '{column}'.",
    "may-be-models": Variants(
        terminal="{names:quoted} may be models, and count as people. Name them with --models.",
        screen="{names:quoted} may be models, and count as people.",
    ),
    "pair-settings": (
        "The one setting for pairs is 'ridge', a number above 0, for the two Bradley–Terry methods."
    ),
    "choice-of-other-kind": (
        "Scales, orders, levels and the like are for categories, ratings and sets, and this question "
        "holds answers of the kind {kind!r}."
    ),
    "overuses": "Gives {labels:quoted3} more often than the people.",
    "panel-needs-more": (
        "A panel needs two or more models, and {items} items that all of them and a person answered."
    ),
    "block-blanks": "A blank cell in these columns counts as not ticked.",
    "set-empty": "{items:#item has|items have} an empty final set, which is an empty cell.",
    "soft-shares": "For ratings, the soft labels are the shares of the ratings, whatever the method.",
    "bad-sizes": "The numbers of raters must be 1 or more.",
}
