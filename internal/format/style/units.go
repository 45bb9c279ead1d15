package style

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

const percent = "%"

// currencyWords are the currencies that are more than one currency sign: the codes of ISO 4217, with
// some that were withdrawn, and local abbreviations. Single letters are left out, since R100 is a code.
var currencyWords = setOf(`
	AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY COP
	CRC CUP CVE CZK DEM DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP FRF GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS
	INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR
	MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP
	SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG XOF XPF
	YER ZAR ZMW ZWG RMB
	US$ A$ AU$ C$ CA$ HK$ MX$ NT$ NZ$ R$ S$ CN¥ JP¥
	kr kr. Kr Kr. zł Kč Ft lei Fr. SFr. Rs Rs. Rp Rp. RM TL S/ руб руб. грн лв лв. 円 元 원`)

// pointCurrencies are never written with a comma before three decimals, so $1,200 is no doubt.
var pointCurrencies = setOf("$ US$ USD £ GBP ¥ ￥ JPY CNY 円 元 ₹ INR Rs Rs. ₩ KRW 원 A$ AU$ AUD C$ CA$ HK$ HKD NZ$ NZD S$ SGD")

func setOf(words string) map[string]bool {
	set := make(map[string]bool)
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// unitOf returns what stands beside a cell's digits, besides signs. It is not ok if that is no unit.
func unitOf(text []byte) (unit string, ok bool) {
	const longestPrefix = len("(руб. -")
	first := bytes.IndexAny(text[:min(len(text), longestPrefix+1)], "0123456789")
	word := text
	if first >= 0 {
		word = bytes.TrimFunc(bytes.TrimSuffix(text[:first], []byte(".")), isSignOrSpace)
		if len(word) > 0 && currencyWords[string(word)+"."] && text[first-1] == '.' {
			return string(word) + ".", true
		}
	}
	if first >= 0 && len(word) == 0 {
		word = bytes.TrimLeft(text[bytes.LastIndexAny(text, "0123456789")+1:], ".,")
		if len(word) >= 2 && sideAt(word, len(word)-2) != "" && !currencyWords[string(trim(word))] {
			word = word[:len(word)-2]
		}
	}

	word = bytes.TrimFunc(word, isSignOrSpace)
	sign, size := utf8.DecodeRune(word)
	isSign := size == len(word) && (sign == '%' || unicode.Is(unicode.Sc, sign))
	if len(word) == 0 || isSign || currencyWords[string(word)] {
		return string(word), true
	}
	return "", false
}

func isSignOrSpace(r rune) bool {
	return strings.ContainsRune("-+()<>−–—", r) || unicode.IsSpace(r)
}

// sideAt returns CR or DR if a ledger's mark of credit or debit is at text[at].
func sideAt(text []byte, at int) string {
	if at+2 > len(text) || text[at+1]|0x20 != 'r' {
		return ""
	}
	switch text[at] | 0x20 {
	case 'c':
		return "CR"
	case 'd':
		return "DR"
	}
	return ""
}
