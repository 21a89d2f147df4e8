// Package browsers tests Errand against browsers that are on a screen, as a person has them. Its tests
// need the e2e build tag.
package browsers
