package io.basaltmq.filter;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  private static final Map<String, String> MESSAGE =
      Map.of(
          "n", "5",
          "ten", "10",
          "big", "3000000000",
          "price", "2.5",
          "city", "O'Fallon",
          "flag", "True",
          "like", "x",
          "$_1", "");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n = 5",
        "5 = n",
        "n = '5'",
        "n = 5.",
        "n = 5L",
        "n = .5E1",
        "n = +5",
        "n <> -5",
        "n = -(-5)",
        "n > 4 and n >= 5 AND n < 6 aNd n <= 5",
        "n>4AND(n<6)",
        "n < ten",
        "n > 0L",
        "price > 0.0",
        "big > 2147483648",
        "big > 5.0",
        "price BETWEEN 2.0 AND 3.0",
        "n BETWEEN n AND ten",
        "n NOT BETWEEN 6 AND 9",
        "n NOT BETWEEN 9 AND 1",
        "city = 'O''Fallon'",
        "$_1 = ''",
        "city IN ('a', 'O''Fallon')",
        "city NOT IN ('a')",
        "city CONTAINS 'Fall'",
        "city STARTSWITH 'O'''",
        "city ENDSWITH 'on'",
        "city NOT CONTAINS 'fall'",
        "flag = TRUE",
        "city = FALSE",
        "gone IS NULL",
        "N IS NULL",
        "n IS NOT NULL",
        "like = 'x'",
        "TRUE",
        "n = 5 OR n = 6 AND FALSE",
        "NOT (n = 6)",
        "gone = 1 OR n = 5",
        "NOT (gone = 1 AND FALSE)",
        "(gone > 1) IS NULL",
        "gone = lost",
        "n <> gone",
        "NOT (gone CONTAINS 'a')",
        "NOT flag",
        "n = 5 OR city > 1",
        "n = 5 = TRUE",
        "/* a */ n -- b\n = /***/ 5 -- c",
        "'\\' ENDSWITH '\\'"
      })
  void matches(String expression) {
    assertThat(Selector.parse(expression).matches(MESSAGE::get)).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "n = 6",
        "n = '05'",
        "n > 5",
        "n > ten",
        "FALSE",
        "NULL",
        "NOT NULL",
        "flag",
        "n BETWEEN 6 AND 9",
        "n BETWEEN 9 AND -1",
        "city IN ('o''fallon')",
        "city CONTAINS ''",
        "city NOT CONTAINS ''",
        "gone = 1",
        "gone <> 1",
        "NOT (gone > 1)",
        "gone NOT IN ('a')",
        "gone NOT BETWEEN 1 AND 2",
        "gone NOT STARTSWITH 'a'",
        "NOT (gone = 1 OR FALSE)",
        "(n = 5 OR n = 6) AND FALSE"
      })
  void doesNotMatch(String expression) {
    assertThat(Selector.parse(expression).matches(MESSAGE::get)).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"city > 1", "price > 1", "big > 1", "big > 1L", "city < n", "$_1 = 0"})
  void aFailedConversionRejectsTheMessageWhateverSurroundsIt(String comparison) {
    assertThat(Selector.parse("NOT (" + comparison + ")").matches(MESSAGE::get)).isFalse();
    assertThat(Selector.parse(comparison + " OR TRUE").matches(MESSAGE::get)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '~',
      textBlock =
          """
          ~~                      => 1  => expected a value, found the end
          a =                     => 4  => expected a value, found the end
          a == 1                  => 4  => expected a value, found '='
          a LIKE 'x%'             => 3  => LIKE is not supported
          a NOT like 'x%'         => 7  => LIKE is not supported
          (a LIKE 'x%')           => 4  => LIKE is not supported
          a + 1 > 2               => 3  => arithmetic is not supported
          a > 2 * 3               => 7  => arithmetic is not supported
          -a > 2                  => 1  => arithmetic is not supported
          upper(a) = 'X'          => 1  => functions, such as 'upper', are not supported
          a = 1 b = 2             => 7  => expected AND, OR or the end, found 'b'
          a = 1)                  => 6  => expected AND, OR or the end, found ')'
          1 < a < 3               => 7  => expected AND, OR or the end, found '<'
          (a = 1                  => 7  => expected ')', found the end
          a = 0x1F                => 5  => hexadecimal and octal
          a = 017                 => 5  => hexadecimal and octal
          a = 9223372036854775808 => 5  => does not fit in 64 bits
          a = 1e999               => 5  => does not fit in a double
          a = 'x''                => 5  => the string is not closed
          a = 1 /*/               => 7  => the comment is not closed
          a = "x"                 => 5  => single quotes
          a != 1                  => 3  => write <> or NOT
          a = 1 && b = 2          => 7  => write AND or OR
          a.b = 1                 => 2  => unexpected character '.'
          é = 1                   => 1  => unexpected character U+00E9
          a = NULL                => 3  => write IS NULL
          a IS 1                  => 6  => expected 'NULL'
          a > 'x'                 => 3  => compares only numbers and properties
          a BETWEEN 'a' AND 'b'   => 3  => compares only numbers and properties
          a BETWEEN 2 AND 1       => 3  => lower bound
          a IN (1, 2)             => 7  => expected a string
          a IN ()                 => 7  => expected a string
          'a' IN ('a')            => 5  => IN needs a property
          1 CONTAINS '1'          => 3  => CONTAINS needs a property or a string
          a NOT > 1               => 7  => expected BETWEEN, IN
          NOT a = 1               => 1  => NOT binds tighter than '='
          NOT a IS NULL           => 1  => NOT binds tighter than 'IS'
          TRUE = a                => 6  => must come before
          1 = TRUE                => 3  => cannot be compared with a number
          a = 1 AND 'x'           => 11 => expected a condition
          7                       => 1  => expected a condition
          """)
  void aRefusalNamesTheCauseAndThePosition(String expression, int position, String cause) {
    assertThatThrownBy(() -> Selector.parse(expression))
        .isInstanceOf(InvalidSelectorException.class)
        .hasMessageContaining(cause)
        .hasMessageEndingWith("(at position " + position + ")");
  }

  @Test
  void aRefusalRepeatsLittleOfTheText() {
    assertThatThrownBy(() -> Selector.parse("a " + "b".repeat(10_000)))
        .message()
        .hasSizeLessThan(120);
    assertThatThrownBy(() -> Selector.parse("a 'x\ny'")).message().doesNotContain("\n");
  }

  @Test
  void longFlatExpressionsNeedNoDepth() {
    String list = IntStream.range(0, 9_000).mapToObj(i -> "'" + i + "'").collect(joining(","));
    assertThat(Selector.parse("n IN (" + list + ")").matches(MESSAGE::get)).isTrue();
    assertThat(Selector.parse("(n=1)OR".repeat(9_000) + " n=5").matches(MESSAGE::get)).isTrue();
    assertThat(Selector.parse("n=5AND ".repeat(9_000) + "n=6").matches(MESSAGE::get)).isFalse();
    assertThat(Selector.parse("n<>'" + "''".repeat(30_000) + "'").matches(MESSAGE::get)).isTrue();
  }

  @Test
  void lengthIsBounded() {
    String longest = "TRUE" + " ".repeat(Selector.LENGTH_MAX - 4);
    assertThat(Selector.parse(longest).matches(MESSAGE::get)).isTrue();
    assertThatThrownBy(() -> Selector.parse(longest + " ")).hasMessageContaining("longer than");
  }

  @Test
  void depthIsBounded() {
    String deepest = "(".repeat(Parser.DEPTH_MAX) + "n = 5" + ")".repeat(Parser.DEPTH_MAX);
    assertThat(Selector.parse(deepest).matches(MESSAGE::get)).isTrue();
    assertThatThrownBy(() -> Selector.parse("(" + deepest + ")")).hasMessageContaining("nested");
    for (String prefix : new String[] {"(", "NOT ", "- ", "+"}) {
      assertThatThrownBy(() -> Selector.parse(prefix.repeat(10_000)))
          .hasMessageContaining("nested more than 100 deep");
    }
    assertThatThrownBy(() -> Selector.parse("n" + " IS NULL".repeat(5_000)))
        .hasMessageContaining("chained");
  }

  @Test
  void aLongerExpressionWeighsMore() {
    assertThat(Selector.parse("n = 5").memoryBytes()).isBetween(100, 1_000);
    assertThat(Selector.parse("n=1 OR ".repeat(1_000) + "n=5").memoryBytes())
        .isBetween(100_000, 1_000_000);
  }
}
