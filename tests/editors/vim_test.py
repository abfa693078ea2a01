"""editor/vim, in Vim and in an old and a new Neovim."""

import json
import re
from textwrap import dedent

import pytest
from editing import EDITOR, GRAMMAR, VIMS, compilers_trees, in_vim, output_of, project_models, write_all

each_vim = pytest.mark.parametrize("vim", VIMS)
each_neovim = pytest.mark.parametrize("vim", ["old-nvim", "new-nvim"])

SKETCHES = [
    "void setup() {\n  size(200, 200);\n}\n",
    "/**\n * A bouncing ball.\n print it\n */\nint x = 0;\n",
    "// A wave\nfloat dt = 0.1;\n",
    "import processing.opengl.*;\n",
    "import peasy.*; // a camera\r\n",
    "size(200, 200);\nbackground(#FF0000);\n",
    "\n\nvar count = 0;\n",
    "grid = new int[9];\n",
    "class Field\n{\n}\n",
    "#include <Servo.h>\nServo arm;\n",
    "#define LED 13\n",
    "TITLE 'Heat flow'\nVARIABLES\n  temperature\n",
]
MODELS = [
    "",
    "\n",
    " param a = 1;\n",
    "# include the walls\n",
    "#heat\ngrid x in 0..1 cells 4\n",
    "dt(u) = 1 # so;\r\n",
]


def real_models():
    return [text for name, text in project_models().items() if not name.startswith("tests/models/")]


# ---- Telling models from sketches ----


@each_vim
def test_the_file_type_goes_by_content(vim, tmp_path):
    write_all(tmp_path, MODELS + SKETCHES)
    script = f"""
        let g:courant_lsp = 0
        let g:result = []
        for name in ['new'] + range({len(MODELS + SKETCHES)})
          execute 'edit' name . '.pde'
          call add(g:result, [&filetype, &syntax, &commentstring[0], &cindent])
        endfor
    """
    new, *found = in_vim(vim, tmp_path, script.replace("&cindent", "+&cindent"))
    assert [new, *found[: len(MODELS)]] == [["courant", "courant", "#", 0]] * (1 + len(MODELS))
    assert [row[:3] for row in found[len(MODELS) :]] == [["arduino", "arduino", "/"]] * len(SKETCHES)


@each_vim
def test_the_users_own_rule_wins(vim, tmp_path):
    write_all(tmp_path, SKETCHES[:1])
    script = """
        let g:courant_lsp = 0
        autocmd BufNewFile,BufRead *.pde setlocal filetype=courant
        edit 0.pde
        let g:result = [&filetype]
        setlocal filetype=text
        let g:result += [exists(':CourantFormat'), &indentexpr, &makeprg, exists('b:ts_highlight')]
    """
    assert in_vim(vim, tmp_path, script, plugins=[EDITOR / "vim", GRAMMAR]) == ["courant", 0, "", "make", 0]


def test_vim_and_vs_code_agree_on_what_is_a_model(tmp_path):
    texts = [*SKETCHES, *MODELS, *project_models().values()]
    (tmp_path / "texts.json").write_text(json.dumps([text.splitlines()[:100] for text in texts]))
    by_vim = in_vim(
        "vim",
        tmp_path,
        "let g:result = map(json_decode(readfile('texts.json')[0]), 'courant#IsModel(v:val)')",
    )
    script = "JSON.stringify(require('./texts.json').map(require(process.argv[1]).isModel))"
    assert json.loads(output_of("node", "-p", script, EDITOR / "vscode/detect.js", cwd=tmp_path)) == by_vim
    assert [text for text, is_model in zip(texts, by_vim, strict=True) if not is_model] == SKETCHES


# ---- The language server ----

# Lua that runs once the server has taken the buffer. It sets `result`.
SERVED = """
    edit model.pde
    lua << END
    local function await(condition) assert(vim.wait(120000, condition, 10), 'nothing came') end
    local function clients() return (vim.lsp.get_clients or vim.lsp.get_active_clients)() end
    local function diagnostics()
      return vim.tbl_map(function(each) return {each.lnum, each.col, each.end_col, each.message} end,
                         vim.diagnostic.get(0))
    end
    await(function() return clients()[1] and clients()[1].initialized end)
    %s
    vim.g.result = result
    END
"""


def served(vim, courant, model, lua):
    courant.write(model)
    return in_vim(vim, courant.folder, dedent(SERVED) % lua)


@each_neovim
def test_a_diagnostic_comes_and_goes_with_typing(vim, courant):
    lua = """
        await(function() return #diagnostics() > 0 end)
        result = diagnostics()
        vim.cmd('2substitute/sped/speed/')
        await(function() return #diagnostics() == 0 end)
    """
    line = 'print "θ𝜃", sped'
    ((row, begin, end, message),) = served(vim, courant, f"param speed = 1\n{line}\n", lua)
    assert (row, line.encode()[begin:end]) == (1, b"sped")
    assert "did you mean 'speed'" in message


@each_neovim
def test_k_shows_a_hover(vim, courant):
    model = """
        grid x in 0..1 cells 8, y in 0..1 cells 8
        # How fast the air moves.
        field wind on faces = [1, 0]
        print max(wind)
    """
    lua = """
        await(function() return vim.fn.maparg('K', 'n') ~= '' end)
        vim.cmd('normal G$hK')
        await(function() return #vim.api.nvim_list_wins() == 2 end)
        result = vim.fn.getbufline(vim.fn.winbufnr(2), 1, '$')
    """
    shown = "\n".join(served(vim, courant, model, lua))
    for words in ["wind", "vector", "faces", "How fast the air moves."]:
        assert words in shown


@each_neovim
def test_the_tag_key_goes_to_a_definition_and_buffers_share_the_server(vim, courant):
    courant.write("\n# Twice it.\n\ndef twice(a) = 2*a\n", "parts.pde")
    lua = r"""
        await(function() return vim.bo.tagfunc ~= '' end)
        vim.cmd('normal! Gw\29')
        result = {vim.fn.expand('%:t'), vim.fn.line('.'), vim.bo.filetype, #clients()}
    """
    found = served(vim, courant, 'import "parts.pde"\nprint twice(1)\n', lua)
    assert found == ["parts.pde", 3, "courant", 1]


@each_neovim
def test_a_missing_program_is_named(vim, tmp_path):
    script = "let g:courant_command = './absent'\nedit new.pde\nlet g:result = execute('messages')"
    assert "'./absent' cannot be run" in in_vim(vim, tmp_path, script)


# ---- Editing ----

INDENTED = """\
def f(a) =
  a
    + 1
let g = [
  [1, 2],
  [3, 4],
]
let h = max(1,
            2)
step {
  # {
  if f(1)
     and "{{" == "(" {
    u = 1
        - 2
  } else {
    u = if 1 then 2
        else 3
  }
  solve u, v {
    u = 1
    -laplacian(v) = 1
  }
}
print 1
"""


@each_vim
def test_indenting(vim, tmp_path):
    write_all(tmp_path, [re.sub("(?m)^ *", "     ", INDENTED.rstrip())])
    script = "let g:courant_lsp = 0\nedit 0.pde\nnormal! gg=G\nlet g:result = getline(1, '$')"
    assert in_vim(vim, tmp_path, script) == INDENTED.splitlines()


def test_fmt_indents_alike(courant):
    assert courant("fmt", "-", stdin=INDENTED).stdout == INDENTED


def test_indenting_keeps_what_the_models_mean(tmp_path):
    paths = write_all(tmp_path, real_models())
    in_vim("vim", tmp_path, "args *.pde\nsilent argdo execute 'normal! gg=G' | update\nlet g:result = 0")
    assert compilers_trees([path.read_text() for path in paths]) == compilers_trees(real_models())


@each_vim
def test_make_goes_to_the_mistake(vim, tmp_path):
    (tmp_path / "a model.pde").write_text("param θ = 1\nprint θ + sped\n")
    script = r"""
        let g:courant_lsp = 0
        edit a\ model.pde
        silent make
        let g:result = [line('.'), expand('<cword>'), map(getqflist(), 'v:val.type . " " . v:val.text')]
    """
    line, word, (message,) = in_vim(vim, tmp_path, script)
    assert (line, word) == (2, "sped")
    assert message.startswith("e unknown name 'sped'")


@each_vim
def test_formatting_changes_only_what_parses(vim, tmp_path):
    write_all(tmp_path, ["param a=1\n\n\n\n\nprint   a\n", "param a=(1\n"])
    script = """
        let g:courant_lsp = 0
        edit 0.pde | CourantFormat
        edit 1.pde | CourantFormat
        let g:result = [getbufline('0.pde', 1, '$'), getline(1, '$'), execute('messages')]
    """
    formatted, broken, messages = in_vim(vim, tmp_path, script)
    assert formatted == ["param a = 1", "", "print a"]
    assert broken == ["param a=(1"]
    assert "error" in messages
