import { autocompletion, closeBrackets } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { sql, SQLite } from "@codemirror/lang-sql";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment } from "@codemirror/state";
import { EditorView, keymap, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { colourOf } from "@/components/ui/tone";
import type { SqlTable } from "@/lib/sql/model";

const LOOK = [
  EditorView.theme(
    {
      "&": { height: "100%", backgroundColor: "var(--color-well)" },
      "&.cm-focused": { outline: `2px solid ${colourOf("slate")}`, outlineOffset: "-2px" },
      ".cm-content": { padding: "0.5rem", caretColor: colourOf("orange") },
      ".cm-placeholder": { color: colourOf("muted") },
      ".cm-tooltip": {
        border: `2px solid ${colourOf("slate")}`,
        backgroundColor: "var(--color-black)",
      },
      ".cm-tooltip-autocomplete > ul > li[aria-selected]": {
        background: colourOf("sand"),
        color: "var(--color-black)",
      },
    },
    { dark: true },
  ),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.keyword, color: colourOf("orange") },
      { tag: tags.string, color: colourOf("lilac") },
      { tag: [tags.number, tags.null, tags.bool], color: colourOf("blue") },
      { tag: tags.special(tags.name), color: colourOf("sand") },
      { tag: tags.comment, color: colourOf("muted") },
    ]),
  ),
];

const language = new Compartment();

interface EditorProps {
  text: string;
  tables: SqlTable[] | undefined;
  onChange: (text: string) => void;
  onRun: () => void;
}

/** The SQL editor. Tab is not bound, so that it still moves the focus out of the editor. */
export function Editor({ text, tables, onChange, onRun }: EditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const currentText = useEffectEvent(() => text);
  const changed = useEffectEvent(onChange);
  const run = useEffectEvent(onRun);

  useEffect(() => {
    const editor = new EditorView({
      // A text that is inserted later counts as an edit, and Undo would remove it.
      doc: currentText(),
      parent: parent.current ?? undefined,
      extensions: [
        keymap.of([
          { key: "Mod-Enter", run: () => (run(), true) },
          ...defaultKeymap,
          ...historyKeymap,
        ]),
        history(),
        closeBrackets(),
        autocompletion({ icons: false }),
        language.of([]),
        placeholder("SELECT … Ctrl+Enter runs it, and Ctrl+Space completes a name."),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "SQL", tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged) changed(state.doc.toString());
        }),
        LOOK,
      ],
    });
    view.current = editor;
    return () => editor.destroy();
  }, []);

  useEffect(() => {
    const doc = view.current?.state.doc;
    if (doc && doc.toString() !== text)
      view.current?.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

  // Columns complete without their table's name for the first table that the query reads.
  const defaultTable = /\bfrom\s+(\w+)/i.exec(text)?.[1];
  useEffect(() => {
    const schema = Object.fromEntries(
      (tables ?? []).map(({ name, columns }) => [name, columns.map((column) => column.name)]),
    );
    const support = sql({ dialect: SQLite, schema, defaultTable, upperCaseKeywords: true });
    view.current?.dispatch({ effects: language.reconfigure(support) });
  }, [tables, defaultTable]);

  return <div ref={parent} className="h-full" />;
}
