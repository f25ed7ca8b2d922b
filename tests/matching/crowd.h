/* Made-up rows, for tests that need a file around the few rows that they are about. */
#pragma once

/* Lines of CSV that all differ, each with an id and then the pattern, in which these are filled in:
 *
 *   $g given name   $f family name   $b birth date   $x sex        $n id number    $e e-mail    $p phone
 *   $a address      $c city          $z ZIP code     $Z postcode   $l coordinates  $d digit
 *   $o firm         $O firm without its legal form   $t product    $m price
 *   $P a person's full name, or now and then a firm
 *   names in: $A Arabic   $H Hindi   $J kana   $K Korean   $G German; and $C a Japanese firm
 *
 * Every eighth has a twin at the end with a typing error, as real files have some duplicates. */
const char *crowd_of(const char *pattern, unsigned count);
