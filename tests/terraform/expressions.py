"""Seeded HCL expressions, mostly well typed, over variables of which some are hidden from us."""

import random
import re

VARIABLES = """
variable "name" { default = "Prod-eu.1" }
variable "none" { default = null }
variable "zones" {
  type    = list(string)
  default = ["b", 2, true, "a", "b"]
}
variable "unique" {
  type    = set(string)
  default = ["z", "10", "9", "z"]
}
variable "flat" {
  type    = list(map(any))
  default = [{ name = "a", spot = false, max = 3 }, { name = "b" }]
}
variable "labels" {
  type    = map(string)
  default = { a = true, team = "x", n = 1.50 }
}
variable "pools" {
  type = map(object({
    size   = optional(number, 2)
    labels = optional(map(string))
    taints = optional(set(object({ key = string, value = optional(string, "v") })), [])
    disk   = optional(object({ gb = optional(number, 20) }), {})
  }))
  default = {
    gpu = { size = "4", labels = { a = 1 }, taints = [{ key = "z" }, { key = "k", value = null }] }
    a   = { size = null, extra = 1 }
  }
}
variable "hidden_text" {}
variable "hidden_bool" {}
variable "hidden_list" {}
variable "hidden_map" {}
"""
HIDDEN = """
hidden_text = "a"
hidden_bool = false
hidden_list = ["x", "a"]
hidden_map  = { a = "over", q = "new" }
"""
TEMPLATE = """# ${name}
items:
%{ for i, item in items ~}
  - ${i}: "${item}" # $${kept} %%{ kept } \\n
%{ endfor ~}
%{~ if name == "a" } yes %{ else ~}
   no
%{ endif }"""

# A capital letter in angle brackets stands for an expression of that kind. Leaves come first.
_FORMS = {
    "S": (
        r""""a" ¦ "b" ¦ "" ¦ " x-y " ¦ "1" ¦ "true" ¦ "a,b,,c" ¦ "é\t\"q\"\u0041" ¦ "<$${x}>#"
        ¦ var.name ¦ var.hidden_text ¦ var.labels.a ¦ var.flat.0.max ¦ "a/b/c.txt" ¦ "l1\nl2\n" """,
        r""""${<S>}-${<N>}" ¦ " ${~ <S> ~} ${<B>} " ¦ "%{ if <B> }y %{~ else } ${<S>}%{ endif }"
        ¦ "%{ for v in <L> }${v},%{ endfor }" ¦ lower(<S>) ¦ upper(<S>) ¦ title(<S>)
        ¦ trimspace(<S>) ¦ chomp(<S>) ¦ trim(<S>, <S>) ¦ trimprefix(<S>, <S>) ¦ strrev(<S>)
        ¦ trimsuffix(<S>, <S>) ¦ substr(<S>, <N>, <N>) ¦ join(<S>, <L>) ¦ indent(2, <S>)
        ¦ replace(<S>, <S>, <S>) ¦ replace(<S>, "/([a-z])-?/", "$1_$${1}") ¦ tostring(<A>)
        ¦ replace(<S>, "/b*|c$/", "-") ¦ regex("[a-z]+", <S>) ¦ format("%s=%d%%", <S>, <N>)
        ¦ format("%03d %-4s|%v", <N>, <S>, <A>) ¦ lookup(<M>, <S>, <A>) ¦ element(<L>, <N>)
        ¦ coalesce(<S>, <A>, "z") ¦ <L>[<N>] ¦ <M>[<S>] ¦ <M>.a ¦ one(<L>) ¦ jsonencode(<A>)
        ¦ yamlencode(<A>) ¦ base64decode(base64encode(<S>)) ¦ basename(<S>) ¦ dirname(<S>)
        ¦ templatefile("${path.module}/t.tftpl", { name = <S>, items = <L> })
        ¦ (<<-EOT↵    a ${<S>}↵↵      %{ if <B> ~}↵     # b \n↵    %{~ endif }↵    EOT↵)
        ¦ md5(<S>) ¦ sha256(<S>) ¦ (<<EOT↵  ${<N>}↵ x↵EOT↵) ¦ (<<-EOT↵   x↵  ${<S>}↵ EOT↵)""",
    ),
    "N": (
        '0 ¦ 1 ¦ 2 ¦ 3 ¦ 10 ¦ 0.5 ¦ 0.1 ¦ 1.5e3 ¦ (-1) ¦ "2" ¦ var.pools.gpu.size',
        """<N> + <N> ¦ <N> - <N> ¦ <N> * <N> ¦ <N> / <N> ¦ <N> % <N> ¦ (-<N>) ¦ length(<A>)
        ¦ min(<N>, <N>) ¦ max([<N>, <N>]...) ¦ ceil(<N>) ¦ floor(<N>) ¦ abs(<N>) ¦ tonumber(<A>)
        ¦ signum(<N>) ¦ sum([<N>, <N>]) ¦ index(<L>, <S>) ¦ var.pools.a.disk.gb""",
    ),
    "B": (
        'true ¦ false ¦ "true" ¦ var.hidden_bool',
        """(<A> == <A>) ¦ (<S> != <S>) ¦ <N> < <N> ¦ <N> >= <N> ¦ <B> && <B> ¦ <B> || <B> ¦ !(<B>)
        ¦ (<L> == []) ¦ (<A> != null) ¦ contains(<L>, <A>) ¦ startswith(<S>, <S>) ¦ can(<A>)
        ¦ endswith(<S>, <S>) ¦ strcontains(<S>, <S>) ¦ alltrue([<B>, <B>]) ¦ anytrue([<B>])
        ¦ tobool(<A>) ¦ fileexists(<S>)""",
    ),
    "L": (
        """[] ¦ ["a"] ¦ ["b", "a", ""] ¦ var.zones ¦ var.unique ¦ var.hidden_list ¦ [1, "a"]
        ¦ var.flat[*].name ¦ var.flat.*.name ¦ var.pools.gpu.taints[*].key ¦ var.none[*]
        ¦ fileset(".", "*.{tftpl,none}")""",
        """[<S>, <S>] ¦ [<A>, <A>] ¦ concat(<L>, <L>) ¦ flatten([<L>, [<A>]]) ¦ compact(<L>)
        ¦ distinct(<L>) ¦ sort(<L>) ¦ reverse(<L>) ¦ slice(<L>, <N>, <N>) ¦ keys(<M>) ¦ values(<M>)
        ¦ toset(<L>) ¦ tolist(<L>) ¦ split(<S>, <S>) ¦ range(<N>) ¦ range(<N>, <N>, <N>)
        ¦ [for v in <L> : v if v != <S>] ¦ [for k, v in <L> : "${k}${v}"] ¦ <A>[*]
        ¦ [for k, v in <M> : k if <B>] ¦ coalescelist(<L>, <L>) ¦ setunion(<L>, <L>)
        ¦ setsubtract(<L>, <L>) ¦ setintersection(<L>, <L>) ¦ setproduct(<L>, <L>)
        ¦ chunklist(<L>, <N>) ¦ formatlist("%s-%s", <L>, <S>) ¦ regexall("([a-z])(,)?", <S>)""",
    ),
    "M": (
        """{} ¦ { a = "x" } ¦ { b : 1, "a" = true } ¦ var.labels ¦ var.hidden_map ¦ var.pools
        ¦ var.flat[0] ¦ var.pools.a ¦ yamldecode("a: yes\\nb: [1.0, '2', ~, 010]\\nc: {d: x}")""",
        """{ a = <A>, b = <A> } ¦ { (<S>) = <S> } ¦ merge(<M>, <M>) ¦ merge([<M>, null, <M>]...)
        ¦ tomap(<M>) ¦ zipmap(<L>, <L>) ¦ { for k, v in <M> : upper(k) => v if <B> }
        ¦ { for v in <L> : v => <A> } ¦ { for i, v in <L> : v => i... }
        ¦ yamldecode(yamlencode(<M>)) ¦ jsondecode(jsonencode(<M>))""",
    ),
}
_ANY_KIND = ("(<B> ? <K> : <K>)", "(<B> ? <K> : <B> ? <A> : <K>)", "try(<K>, <K>)")


def expressions(seed, count):
    dice = random.Random(seed)
    forms = {k: [[f.strip() for f in part.split("¦")] for part in v] for k, v in _FORMS.items()}

    def make(kind, depth):
        if kind == "A" or dice.random() < 0.02:
            if dice.random() < 0.08:
                return "null"
            kind = dice.choice("SNBLM")
        leaves, branches = forms[kind]
        if depth <= 0:
            return dice.choice(leaves)
        form = dice.choice(_ANY_KIND if dice.random() < 0.15 else branches)
        form = form.replace("<K>", f"<{kind}>").replace("↵", "\n")
        return re.sub("<([A-Z])>", lambda m: make(m[1], depth - dice.choice((1, 1, 2))), form)

    return [make("A", dice.choice((1, 2, 2, 3))) for _ in range(count)]
