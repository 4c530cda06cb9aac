<?php
// A must-use plugin that opens the editors the same way each time, whatever an earlier test closed, and without welcome guides.
add_filter('get_user_metadata', function ($value, $user, $key) {
	if ($key !== 'wp_persisted_preferences') {
		return $value;
	}
	return [[
		'core/edit-post' => ['welcomeGuide' => false],
		'core/edit-site' => ['welcomeGuide' => false],
		'_modified' => '2999-01-01T00:00:00.000Z', // later than the copy in the browser's storage
	]];
}, 10, 3);
