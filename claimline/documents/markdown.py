import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.footnote import footnote_plugin

from claimline.documents.content import Content
from claimline.documents.html_blocks import blocks_of
from claimline.documents.html_tree import visible_tree
from claimline.documents.plain import decoded
from claimline.documents.segments import content_of

_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*\n(?=[\w\"'#\[])(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"^title *[:=](.*)", re.MULTILINE)
_TAG = re.compile(r"<(/?)([a-zA-Z][\w-]*)")
_NEVER_CLOSED = ("br", "img", "wbr", "hr")


def read_markdown(content: bytes) -> Content:
    text, title = re.sub(r"\r\n?", "\n", decoded(content)), ""
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], "".join(_TITLE.findall(front[2])[:1]).strip(" \"'")
    parser = (
        MarkdownIt("commonmark", {"breaks": True, "xhtmlOut": False})
        .enable(["table", "strikethrough"])
        .use(footnote_plugin)
    )
    parser.core.ruler.push("unpaired_tags", _unpaired_tags_as_text)
    parser.add_render_rule("footnote_anchor", lambda *_: "")
    parser.add_render_rule("fence", lambda _, tokens, at, *__: f"<pre>{escape(tokens[at].content)}</pre>")
    tree, _ = visible_tree(f"<body>{parser.render(text)}")
    return content_of([block for block, _ in blocks_of(tree)], title)


def _unpaired_tags_as_text(state: StateCore) -> None:
    """In "It prints <script> there", the tag is a word of the sentence."""
    for block in state.tokens:
        inline = (token for token in block.children or () if token.type == "html_inline")
        tags = [(token, tag[1], tag[2].lower()) for token in inline if (tag := _TAG.match(token.content))]
        paired = {name for _, slash, name in tags if slash} & {name for _, slash, name in tags if not slash}
        for token, _, name in tags:
            if name not in paired and name not in _NEVER_CLOSED:
                token.type = "text"
