-- Drives `loadgo lsp` from Neovim, set up by the very lines that docs/editors.md shows.
-- With `loadgo` on the PATH, run: nvim --clean --headless -l editors/neovim/test.lua
--
-- Lines and columns count from 0 here, as they do in the protocol.

local PATIENCE_MS = 10000

local root = vim.fs.normalize(vim.fs.abspath(arg[0]) .. "/../../..")
-- The blank and the accent must survive the trip through a URI.
local folder = vim.fn.tempname() .. " é"

local function configure_as_the_manual_says()
  local manual = table.concat(vim.fn.readfile(root .. "/docs/editors.md"), "\n")
  assert(load((assert(manual:match("```lua\n(.-)```"), "the manual has no Lua block"))))()
end

--- Waits until `observe` gives the expected value, because the server answers in its own time.
local function expect(expected, observe)
  local actual
  local function is_there()
    actual = observe()
    return vim.deep_equal(actual, expected)
  end
  if not vim.wait(PATIENCE_MS, is_there, 10) then
    error(("expected %s, but got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

local function client()
  return vim.lsp.get_clients({ name = "loadgo", bufnr = 0 })[1]
end

local function write(name, lines)
  local path = folder .. "/" .. name
  vim.fn.mkdir(vim.fs.dirname(path), "p")
  vim.fn.writefile(lines, path)
  return path
end

local function open(name, lines)
  vim.cmd.edit(vim.fn.fnameescape(write(name, lines)))
  expect(true, function()
    return client() ~= nil
  end)
end

local function move_to(line, column)
  vim.api.nvim_win_set_cursor(0, { line + 1, column })
end

local function text(buffer)
  return vim.api.nvim_buf_get_lines(buffer or 0, 0, -1, true)
end

local function diagnostics()
  return vim.tbl_map(function(it)
    return { it.code, text()[it.lnum + 1]:sub(it.col + 1, it.end_col) }
  end, vim.diagnostic.get(0))
end

local function hints()
  local labels = vim.tbl_map(function(it)
    return it.inlay_hint.label
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  table.sort(labels)
  return labels
end

--- Asks about the place of the cursor. Returns the result and the error.
local function ask(method, more)
  local place = vim.lsp.util.make_position_params(0, client().offset_encoding)
  local params = vim.tbl_extend("error", place, more or {})
  local reply = assert(client():request_sync("textDocument/" .. method, params, PATIENCE_MS, 0))
  return reply.result, reply.err
end

local function values_of(key, items)
  return vim.tbl_map(function(item)
    return item[key]
  end, items)
end

local function set_settings(settings)
  client():notify("workspace/didChangeConfiguration", { settings = settings })
end

local TWO_SECTIONS = {
  "A     START 0",
  "      J     DONE",
  "DONE  RSUB",
  "B     CSECT",
  "      J     DONE",
  "      JEQ   DONE",
  "DONE  RSUB",
  "      END   A",
}

local tests = {}

function tests.diagnostics_follow_the_typing()
  open("typing.asm", { "P START 0", " LDA NOPE", "N WORD 1", " END P" })
  expect({ { "undefined-symbol", "NOPE" } }, diagnostics)
  move_to(1, 5)
  vim.cmd.normal("cwN")
  expect({}, diagnostics)
end

function tests.a_diagnostic_is_in_place_after_wide_characters()
  open("wide.s", { ".data", 's: .asciiz "é𝄞"; .text; jr $zz' })
  expect("$zz", function()
    return vim.tbl_get(diagnostics(), 1, 2)
  end)
end

function tests.a_quick_fix_corrects_a_misspelt_label()
  open("fix.asm", { "P START 0", " LDA TXET", "TEXT WORD 1", " END P" })
  expect({ { "undefined-symbol", "TXET" } }, diagnostics)
  move_to(1, 6)
  vim.lsp.buf.code_action({ apply = true })
  expect({ "P START 0", " LDA TEXT", "TEXT WORD 1", " END P" }, text)
  expect({}, diagnostics)
end

function tests.hover_shows_the_encoding_although_another_line_is_wrong()
  open("hover.asm", { "P START 0", " LDA N", " LDB NOPE", "N WORD 1", " END P" })
  move_to(1, 2)
  vim.lsp.buf.hover()
  expect("032003", function()
    local window = vim.b.lsp_floating_preview
    return window and table.concat(text(vim.api.nvim_win_get_buf(window))):match("032003")
  end)
end

function tests.inlay_hints_give_location_and_code()
  open("hints.s", { "main: addu $t0, $s1, $v0", "      jr $ra" })
  expect({ "00400000  02224021", "00400004  03E00008" }, hints)
end

function tests.a_definition_is_in_the_same_control_section()
  open("definition.asm", TWO_SECTIONS)
  move_to(4, 13)
  vim.lsp.buf.definition()
  expect("DONE  RSUB at 6", function()
    return ("%s at %d"):format(vim.api.nvim_get_current_line(), vim.fn.line(".") - 1)
  end)
end

function tests.references_are_in_the_same_control_section()
  open("references.asm", TWO_SECTIONS)
  move_to(6, 1)
  local lines = vim.tbl_map(function(it)
    return it.range.start.line
  end, ask("references", { context = { includeDeclaration = true } }))
  expect({ 4, 5, 6 }, function()
    return lines
  end)
end

function tests.rename_leaves_the_other_control_section_alone()
  open("rename.asm", TWO_SECTIONS)
  move_to(1, 13)
  vim.lsp.buf.rename("OVER")
  local renamed = vim.deepcopy(TWO_SECTIONS)
  renamed[2], renamed[3] = "      J     OVER", "OVER  RSUB"
  expect(renamed, text)
end

function tests.rename_refuses_a_name_that_is_taken()
  open("taken.asm", { "P START 0", " LDA M", "M WORD 1", "N WORD 2", " END P" })
  move_to(1, 5)
  local edit, refusal = ask("rename", { newName = "N" })
  assert(not edit and refusal.message:find("cannot be renamed"), vim.inspect({ edit, refusal }))
end

function tests.rename_reaches_into_an_included_file()
  local library = write("lib/put.s", { "put: jr $ra" })
  open("main.s", { "main: jal put", '.include "lib/put.s"' })
  move_to(0, 11)
  vim.lsp.buf.rename("print")
  expect({ "main: jal print", '.include "lib/put.s"' }, text)
  expect({ "print: jr $ra" }, function()
    return text(vim.fn.bufadd(library))
  end)
  -- The included file is changed only in the editor. The server must not read the one on the disk.
  expect({ "00400000  0C100001" }, hints)
  expect({}, diagnostics)
end

function tests.completion_offers_what_fits_the_field()
  open("completion.asm", { "P START 0", " JS ", " J FI ", "FINISH RSUB", " END P" })
  local function offers(line, column)
    move_to(line, column)
    local labels = values_of("label", ask("completion"))
    return { JSUB = vim.list_contains(labels, "JSUB"), FINISH = vim.list_contains(labels, "FINISH") }
  end
  expect({ { JSUB = true, FINISH = false }, { JSUB = false, FINISH = true } }, function()
    return { offers(1, 3), offers(2, 5) }
  end)
end

function tests.the_outline_has_each_section_with_its_labels()
  open("outline.asm", TWO_SECTIONS)
  expect({ { "A", { "DONE" } }, { "B", { "DONE" } } }, function()
    return vim.tbl_map(function(section)
      return { section.name, values_of("name", section.children) }
    end, ask("documentSymbol"))
  end)
end

function tests.semantic_tokens_colour_each_field()
  open("tokens.asm", { "L STCH L,X  save it" })
  expect({ "function", "keyword", "function", "variable", "comment" }, function()
    return vim.tbl_map(function(column)
      return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos(0, 0, column) or {}, 1, "type") or "none"
    end, { 0, 2, 7, 9, 12 })
  end)
end

function tests.a_change_of_settings_changes_the_code_and_the_diagnostics()
  open("settings.asm", { "P START 0", " CLEAR X", " RSUB", " END P" })
  local function has(hint)
    return function()
      return { hint = vim.list_contains(hints(), hint), errors = #diagnostics() }
    end
  end
  expect({ hint = true, errors = 0 }, has("0002  4F0000"))
  set_settings({ loadgo = { machine = "sic" } })
  expect({ hint = false, errors = 1 }, has("0002  4F0000"))
  set_settings({ machine = "auto" })
  expect({ hint = true, errors = 0 }, has("0002  4F0000"))
end

function tests.a_mips_file_that_starts_with_a_macro_is_served_too()
  -- Left to itself, Neovim takes such a file for VAX assembly.
  open("macro.s", { ".macro leave", "jr $ra", ".end_macro", "main: leave" })
  expect({ "00400000  03E00008" }, hints)
end

configure_as_the_manual_says()
vim.o.swapfile = false
local failures = 0
for name, test in vim.spairs(tests) do
  local is_passed, reason = pcall(test)
  failures = failures + (is_passed and 0 or 1)
  io.write(is_passed and ("ok %s\n"):format(name) or ("FAILED %s\n  %s\n"):format(name, reason))
  vim.cmd("silent %bwipeout!")
end
vim.fn.delete(folder, "rf")
io.write(("%d passed, %d failed\n"):format(vim.tbl_count(tests) - failures, failures))
vim.cmd.cquit({ count = math.min(failures, 1), bang = true })
