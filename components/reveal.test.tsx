import { renderToStaticMarkup as html } from "react-dom/server";
import { expect, test } from "vitest";

const name = "he\u200bron";
const marked = /he<mark[^>]*>⟦U\+200B⟧<\/mark>ron/;

function Quoted({ children }: { children: string }) {
  return <q>{children.trim()}</q>;
}

test.each([
  ["an element", <p key="a">{name}</p>],
  [
    "an element among others",
    <p key="b">
      By {name}, <i>today</i>
    </p>,
  ],
  ["a nested list", <p key="c">{["a", [name]]}.</p>],
  ["a fragment", <>{name}</>],
  ["a component that needs a string", <Quoted key="d">{name}</Quoted>],
])("an invisible character is written out and marked in %s", (_, element) => {
  expect(html(element)).toMatch(marked);
  expect(html(element)).not.toContain("\u200b");
});

test("it is written out without a mark where only text is allowed", () => {
  expect(html(<option value={name}>{name}</option>)).toBe(
    `<option value="${name}">he⟦U+200B⟧ron</option>`,
  );
  expect(html(<abbr title={name} />)).toBe('<abbr title="he⟦U+200B⟧ron"></abbr>');
});

test("other text is left as it is", () => {
  expect(
    html(
      <p>
        {"Café 👩‍🔬\n"}
        {0}
      </p>,
    ),
  ).toBe("<p>Café 👩‍🔬\n0</p>");
});
