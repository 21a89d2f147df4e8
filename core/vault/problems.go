package vault

import (
	"fmt"

	"errand/core/problem"
)

// Codes of the Problems that this package raises.
const (
	CodeNeedsPassphrase = "vault_needs_passphrase" // it is not set up, and there is no keychain: SetPassphrase
	CodeLocked          = "vault_locked"           // Unlock
	CodeWrongPassphrase = "vault_wrong_passphrase"
	CodeKeychain        = "vault_keychain" // the keychain is locked or out of reach
	CodeKeyLost         = "vault_key_lost" // StartAfresh
	CodeDamaged         = "vault_damaged"  // StartAfresh
	CodeSpoilt          = "vault_spoilt"   // one entry cannot be opened: Forget it, or Keep it again
	CodeNewer           = "vault_newer"
	CodeUnusable        = "vault_unusable"
	CodeDiffers         = "vault_differs" // Keep again with replace
)

const afresh = "start afresh in Settings or with: errand vault reset"

var (
	errNoKeychain = problem.New(CodeNeedsPassphrase, "This computer has no keychain that Errand can use, so the vault needs a passphrase.",
		"Choose one in Settings or with errand vault passphrase, or set "+PassphraseVariable+". If there is a keychain, unlock it and try again.")
	errLocked = problem.New(CodeLocked, "The vault is locked.",
		"Enter its passphrase in Settings or at a terminal, or set "+PassphraseVariable+".")
	errWrongVariable = problem.New(CodeLocked, "The vault is locked, and "+PassphraseVariable+" does not hold its passphrase.",
		"Correct the variable, or enter the passphrase in Settings or at a terminal.")
	errWrongPassphrase = problem.New(CodeWrongPassphrase, "That is not the vault's passphrase.",
		"Try again. If it is forgotten, "+afresh)
	errShortPassphrase = problem.New(problem.BadInput, fmt.Sprintf("A passphrase needs at least %d characters.", minPassphraseLength),
		"Choose a longer one, such as four unrelated words.")
	errShortVariable = problem.New(problem.BadInput, fmt.Sprintf("%s needs at least %d characters.", PassphraseVariable, minPassphraseLength),
		errShortPassphrase.Next)
	errKeychainShut = problem.New(CodeKeychain, "Errand could not get the vault's key from this computer's keychain.",
		"Unlock the keychain, then try again. Nothing in the vault was changed.")
	errKeyLost = problem.New(CodeKeyLost, "The vault's key is not in this computer's keychain.",
		"If the vault came from another computer, give it a passphrase there and copy it again. Otherwise "+afresh)
	errKeyUnfit = problem.New(CodeKeyLost, "The key in this computer's keychain does not open the vault.",
		"Put back a copy of the vault's file or of the keychain, or "+afresh)
	errNewer = problem.New(CodeNewer, "The vault was written by a newer version of Errand.", "Nothing was changed. Install the newer version.")
)

// Differs says that keeping an entry would replace another value.
func Differs(e Entry) error {
	return problem.New(CodeDiffers, fmt.Sprintf("The vault already holds a different “%s” for %s.", e.Name, e.Site),
		"Say that it may be replaced, or choose another name.")
}

func spoilt(e Entry) error {
	return problem.New(CodeSpoilt, fmt.Sprintf("“%s” for %s was changed in the vault's file, so it cannot be opened.", e.Name, e.Site),
		"Check that this is the right site, then enter it again. Otherwise forget it.")
}

func (v *Vault) damaged(err error) error {
	return problem.New(CodeDamaged, fmt.Sprintf("The vault's file %s is damaged.", v.path()), "Put back a copy of it, or "+afresh).Because(err)
}

// unusable returns nil for nil.
func (v *Vault) unusable(err error) error {
	if err == nil {
		return nil
	}
	return problem.New(CodeUnusable, fmt.Sprintf("Errand could not read or write the vault's file %s.", v.path()),
		"Check that the disk has room and that you may write there. Nothing in the vault was changed.").Because(err)
}
