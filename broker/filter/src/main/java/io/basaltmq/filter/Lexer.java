package io.basaltmq.filter;

import io.basaltmq.filter.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts an expression into tokens, and drops white space and comments. */
final class Lexer {
  private static final Set<String> KEYWORDS =
      Set.of(
          "AND",
          "OR",
          "NOT",
          "BETWEEN",
          "IN",
          "IS",
          "NULL",
          "TRUE",
          "FALSE",
          "CONTAINS",
          "STARTSWITH",
          "ENDSWITH");

  private static final Pattern BLANK = Pattern.compile("[ \t\n\r\f]++|--[^\n\r]*+");
  private static final Pattern WORD = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$]*+");
  private static final Pattern DECIMAL =
      Pattern.compile("(?:\\d++\\.\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?|\\d++[eE][+-]?\\d++");
  private static final Pattern OTHER_RADIX = Pattern.compile("0[0-9xX]");
  private static final Pattern INTEGER = Pattern.compile("\\d++[lL]?");
  private static final Pattern PUNCTUATION = Pattern.compile("<>|<=|>=|[=<>(),+-]");

  private final String text;
  private final Matcher matcher;
  private int index;

  private Lexer(String text) {
    this.text = text;
    this.matcher = BLANK.matcher(text);
  }

  /** The last token, and no other, is of the kind {@code END}. */
  static List<Token> tokens(String text) {
    var lexer = new Lexer(text);
    var tokens = new ArrayList<Token>();
    for (lexer.skipBlanks(); lexer.index < text.length(); lexer.skipBlanks()) {
      tokens.add(lexer.next());
    }
    tokens.add(new Token(Kind.END, "", text.length()));
    return tokens;
  }

  private void skipBlanks() {
    while (true) {
      if (text.startsWith("/*", index)) {
        int close = text.indexOf("*/", index + 2);
        if (close < 0) {
          throw new InvalidSelectorException("the comment is not closed", index);
        }
        index = close + 2;
      } else if (!take(BLANK)) {
        return;
      }
    }
  }

  private Token next() {
    int start = index;
    if (text.charAt(start) == '\'') {
      return string();
    }
    if (take(WORD)) {
      String upperCase = matcher.group().toUpperCase(Locale.ROOT);
      return KEYWORDS.contains(upperCase)
          ? new Token(Kind.RESERVED, upperCase, start)
          : new Token(Kind.NAME, matcher.group(), start);
    }
    if (take(DECIMAL)) {
      return new Token(Kind.DECIMAL, matcher.group(), start);
    }
    if (take(OTHER_RADIX)) {
      throw new InvalidSelectorException("hexadecimal and octal numbers are not supported", start);
    }
    if (take(INTEGER)) {
      return new Token(Kind.INTEGER, matcher.group(), start);
    }
    if (take(PUNCTUATION)) {
      return new Token(Kind.RESERVED, matcher.group(), start);
    }
    throw new InvalidSelectorException(whyNot(text.codePointAt(start)), start);
  }

  /** The only escape is a doubled quote. */
  private Token string() {
    int start = index;
    do {
      index = text.indexOf('\'', index + 1) + 1;
      if (index == 0) {
        throw new InvalidSelectorException("the string is not closed", start);
      }
    } while (text.startsWith("'", index));
    return new Token(Kind.STRING, text.substring(start + 1, index - 1).replace("''", "'"), start);
  }

  private boolean take(Pattern pattern) {
    if (!matcher.usePattern(pattern).region(index, text.length()).lookingAt()) {
      return false;
    }
    index = matcher.end();
    return true;
  }

  private static String whyNot(int character) {
    return switch (character) {
      case '*', '/', '%' -> "arithmetic is not supported";
      case '"', '`' -> "a string takes single quotes, and a property's name takes none";
      case '!' -> "'!' is not an operator: write <> or NOT";
      case '&', '|' -> "'" + (char) character + "' is not an operator: write AND or OR";
      default ->
          character > ' ' && character <= '~'
              ? "unexpected character '" + (char) character + "'"
              : String.format("unexpected character U+%04X", character);
    };
  }
}
